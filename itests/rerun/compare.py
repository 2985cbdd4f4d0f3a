"""Time `millrace ingest` beside Rerun's own loader, and print the table of docs/performance.md.

Run it through ./compare, which installs Rerun. Missing workloads are written first.
Rerun's time and memory cover its load alone. Millrace's cover the whole process.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
MILLRACE = HERE.parent.parent / "millrace"
WORKLOADS = ["air-traffic", "scalars", "clocks", "shuffled", "camera"]


def run(*command):
    """Return a command's JSON output, its wall time and its peak resident bytes."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return json.loads(output), time.perf_counter() - start, usage.ru_maxrss * 1024


def measure(file, runs):
    samples = []
    for _ in range(runs):
        theirs, _, _ = run(sys.executable, HERE / "load.py", file)
        ours, seconds, peak = run(MILLRACE, "ingest", file, "--json")
        if ours["rows"] != theirs["rows"]:
            sys.exit(f"{file}: Millrace has {ours['rows']} rows and Rerun {theirs['rows']}")
        samples.append((theirs["seconds"], seconds, theirs["peak_bytes"], peak))
    rerun_seconds, seconds, rerun_peak, peak = map(median, zip(*samples))
    return (f"| {file.stem} | {ours['messages']:,} | {file.stat().st_size / 1e6:,.0f} MB | {rerun_seconds:.2f} s "
            f"| {seconds:.2f} s | {rerun_seconds / seconds:.1f}x | {rerun_peak / 1e6:,.0f} MB | {peak / 1e6:,.0f} MB "
            f"| {ours['store_bytes'] / 1e6:,.0f} MB |")


def check(file):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / file.name
        subprocess.run([MILLRACE, "optimize", file, "-o", out], check=True)
        subprocess.run([Path(sys.executable).with_name("rerun"), "rrd", "verify", out], check=True)
        subprocess.run([sys.executable, HERE / "same_rows.py", file, out], check=True)


if __name__ == "__main__":
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("names", nargs="*", metavar="NAME", default=WORKLOADS, help=", ".join(WORKLOADS))
    cli.add_argument("--dir", type=Path, default=Path.home() / ".cache/millrace-workloads",
                     help="where the workloads are kept (1.8 GB)")
    cli.add_argument("--runs", type=int, default=3, help="alternating runs, of which the median counts")
    cli.add_argument("--check", action="store_true",
                     help="instead of timing, have Rerun verify what `optimize` writes and compare its rows")
    args = cli.parse_args()
    files = [args.dir / f"{name}.rrd" for name in args.names]
    if missing := [file.stem for file in files if not file.exists()]:
        subprocess.run([sys.executable, HERE / "workloads.py", args.dir, *missing], check=True, stdout=sys.stderr)
    subprocess.run([MILLRACE, "--version"], check=True, stdout=sys.stderr)  # builds, if need be
    if args.check:
        for file in files:
            check(file)
    else:
        print("| Workload | Messages | File | Rerun | Millrace | Ratio | Rerun's peak | Millrace's peak | Store |")
        print("|---|" + "--:|" * 8)
        for file in files:
            print(measure(file, args.runs), flush=True)
