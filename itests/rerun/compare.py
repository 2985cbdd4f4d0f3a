"""Time Millrace beside Rerun, and print the tables of docs/performance.md.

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
RERUN = Path(sys.executable).with_name("rerun")
WORKLOADS = ["air-traffic", "scalars", "clocks", "shuffled", "camera"]
OTHERS = ["scalars-batched", "clocks-batched", "air-traffic-compacted", "optimize", "start", "footer"]


def run(*command):
    """Return a command's output, its wall time and its peak resident bytes."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return output, time.perf_counter() - start, usage.ru_maxrss * 1024


def workload(name):
    file = args.dir / f"{name}.rrd"
    if file.exists():
        return file
    if name.endswith("-compacted"):
        run(RERUN, "rrd", "compact", workload(name.removesuffix("-compacted")), "-o", file)
    elif name.endswith("-optimized"):
        source = workload(name.removesuffix("-optimized"))
        _, seconds, peak = run(MILLRACE, "optimize", source, "-o", file, "--memory-limit", "400MB")
        print(f"optimize of {megabytes(source)} under --memory-limit 400MB: {seconds:.0f} s, {peak / 1e6:.0f} MB")
        source.unlink()
    else:
        run(sys.executable, HERE / "workloads.py", args.dir, name)
    os.sync()
    return file


def megabytes(file):
    return f"{file.stat().st_size / 1e6:,.0f} MB"


def ingest(file):
    samples = []
    for _ in range(args.runs):
        theirs = json.loads(run(sys.executable, HERE / "load.py", file)[0])
        output, seconds, peak = run(MILLRACE, "ingest", file, "--json")
        ours = json.loads(output)
        if ours["rows"] != theirs["rows"]:
            sys.exit(f"{file}: Millrace has {ours['rows']} rows and Rerun {theirs['rows']}")
        samples.append((theirs["seconds"], seconds, ours["seconds"], theirs["peak_bytes"], peak))
    rerun_seconds, seconds, loading, rerun_peak, peak = map(median, zip(*samples))
    return (f"| {file.stem} | {ours['messages']:,} | {megabytes(file)} | {rerun_seconds:.2f} s | {seconds:.2f} s "
            f"| {rerun_seconds / seconds:.1f}x | {rerun_seconds / loading:.1f}x | {rerun_peak / 1e6:,.0f} MB "
            f"| {peak / 1e6:,.0f} MB | {ours['store_bytes'] / 1e6:,.0f} MB |")


def optimize():
    """Both have the same default limits."""
    file = workload("air-traffic")
    with tempfile.TemporaryDirectory() as folder:
        theirs, ours = Path(folder, "rerun.rrd"), Path(folder, "millrace.rrd")
        samples = [(run(RERUN, "rrd", "compact", file, "-o", theirs)[1], run(MILLRACE, "optimize", file, "-o", ours)[1])
                   for _ in range(args.runs)]
        rerun_seconds, seconds = map(median, zip(*samples))
        return (f"optimize: {seconds:.2f} s for {ours.stat().st_size:,} bytes; rerun rrd compact: {rerun_seconds:.2f} s "
                f"for {theirs.stat().st_size:,} bytes; {rerun_seconds / seconds:.1f}x")


def alone(*arguments):
    outputs, seconds, peaks = zip(*(run(MILLRACE, *arguments) for _ in range(args.runs)))
    return f"{median(seconds):.2f} s, {median(peaks) / 1e6:.0f} MB, {len(outputs[0].splitlines())} lines"


def start():
    return f"--help: {alone('--help')}; ingest of a tiny file: {alone('ingest', workload('tiny'))}"


def footer():
    file = workload("series-optimized")
    query = "--index", "step", "--contents", "/sensor/117", "--from", "500000", "--to", "500999", "--format", "csv"
    return f"query of one entity and 1,000 steps in {megabytes(file)}: {alone('query', file, *query)}"


def check(file):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / file.name
        subprocess.run([MILLRACE, "optimize", file, "-o", out], check=True)
        subprocess.run([RERUN, "rrd", "verify", out], check=True)
        subprocess.run([sys.executable, HERE / "same_rows.py", file, out], check=True)


if __name__ == "__main__":
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("names", nargs="*", metavar="NAME", default=WORKLOADS,
                     help=f"by default {', '.join(WORKLOADS)}; also {', '.join(OTHERS)}")
    cli.add_argument("--dir", type=Path, default=Path.home() / ".cache/millrace-workloads",
                     help="where the workloads are kept (1.8 GB, and 10 GB while footer's is written)")
    cli.add_argument("--runs", type=int, default=5, help="alternating runs, of which the median counts")
    cli.add_argument("--check", action="store_true",
                     help="instead of timing, have Rerun verify what `optimize` writes and compare its rows")
    args = cli.parse_args()
    subprocess.run([MILLRACE, "--version"], check=True, stdout=sys.stderr)  # builds, if need be
    if not args.check:
        print("| Workload | Messages | File | Rerun | Millrace | Ratio | Without start-up | Rerun's peak | Our peak | Store |")
    for name in args.names:
        special = {"optimize": optimize, "start": start, "footer": footer}.get(name)
        if args.check:
            check(workload(name))
        else:
            print(special() if special else ingest(workload(name)), flush=True)
