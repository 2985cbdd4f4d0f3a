"""Time Millrace beside Rerun and beside its own release 0.1.0, and print the tables of docs/performance.md.

Run it through ./compare, which installs Rerun. Missing workloads are written first, and the release is built from git.
The programs take turns, in an order that rotates. A ratio is the median of the ratios within each round.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
INSTALLED = "launcher/target/millrace/bin/millrace"
MILLRACE = ROOT / INSTALLED
RERUN = Path(sys.executable).with_name("rerun")
RELEASE = "0e2f4fe"

# The least speed that is wanted, against Rerun's load and against the release.
INGEST_TARGETS = {
    "tiny": (None, 2), "air-traffic": (10, 1.5), "scalars": (15, 1.5), "clocks": (22, 1.4), "shuffled": (4, 1.6),
    "camera": (2.5, 1.4), "scalars-batched": (None, None), "air-traffic-compacted": (None, None),
}
TOOLS = {"stats": "stats", "verify": "verify", "optimize": "compact"}
TOOL_INPUTS = ["scalars-batched", "air-traffic-compacted", "camera"]

Run = namedtuple("Run", "output seconds peak")


def run(*command):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Run(output, time.perf_counter() - start, usage.ru_maxrss * 1024)


def rounds(*commands, count=None):
    """Return the runs of each command."""
    runs = [[] for _ in commands]
    for turn in range(count or args.runs):
        for step in range(len(commands)):
            which = (turn + step) % len(commands)
            runs[which].append(run(*commands[which]))
    return runs


def workload(name):
    file = args.dir / f"{name}.rrd"
    if not file.exists():
        if name.endswith("-compacted"):
            run(RERUN, "rrd", "compact", workload(name.removesuffix("-compacted")), "-o", file)
        elif name.endswith("-optimized"):
            source = workload(name.removesuffix("-optimized"))
            run(MILLRACE, "optimize", source, "-o", file, "--memory-limit", "400MB")
            source.unlink()
        else:
            run(sys.executable, HERE / "workloads.py", args.dir, name)
        os.sync()
    with open(file, "rb") as source:  # into the page cache
        while source.read(1 << 24):
            pass
    return file


def release():
    folder = args.dir / f"millrace-{RELEASE}"
    if not (folder / INSTALLED).exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "x", "-C", folder], input=run("git", "-C", ROOT, "archive", RELEASE).output, check=True)
    run(folder / "millrace", "--version")
    return folder / INSTALLED


def seconds(runs):
    return f"{median(one.seconds for one in runs):.2f} s"


def peak(runs):
    return f"{median(one.peak for one in runs) / 1e6:,.0f} MB"


def speed(theirs, ours, target):
    ratio = median(other.seconds / own.seconds for other, own in zip(theirs, ours))
    return f"{ratio:.2f}x" + ("" if target is None else f" ({'target' if ratio >= target else 'short of'} {target}x)")


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def ingest():
    """Rerun's time covers its load alone, without starting Python. Millrace's covers the whole process."""
    old = release()
    row("`ingest`", "File", "Rerun's load", "0.1.0", "Millrace", "Against Rerun", "Against 0.1.0", "Peak")
    row("---", *["--:"] * 7)
    for name, targets in INGEST_TARGETS.items():
        file = workload(name)
        loads, before, ours = rounds([sys.executable, HERE / "load.py", file], [old, "ingest", file], [MILLRACE, "ingest", file])
        reports = [json.loads(load.output) for load in loads]
        rows = json.loads(run(MILLRACE, "ingest", file, "--json").output)["rows"]
        if rows != reports[0]["rows"]:
            sys.exit(f"{file}: Millrace has {rows} rows and Rerun {reports[0]['rows']}")
        theirs = [Run(None, report["seconds"], report["peak_bytes"]) for report in reports]
        row(name, f"{file.stat().st_size / 1e6:,.0f} MB", seconds(theirs), seconds(before), seconds(ours),
            speed(theirs, ours, targets[0]), speed(before, ours, targets[1]), peak(ours))


def tools():
    """Both are whole processes, as installed, with their default limits."""
    row("Command", "File", "`rerun rrd`", "Millrace", "Speed", "Rerun's peak", "Our peak")
    row("---", "---", *["--:"] * 5)
    for command, twin in TOOLS.items():
        for name in TOOL_INPUTS:
            with tempfile.TemporaryDirectory() as folder:
                def output(file):
                    return ["-o", Path(folder, file)] if command == "optimize" else []
                file = workload(name)
                theirs, ours = rounds([RERUN, "rrd", twin, file, *output("rerun.rrd")], [MILLRACE, command, file, *output("ours.rrd")])
            target = 2 if (command, name) == ("optimize", "camera") else 1.2
            row(f"`{command}`", name, seconds(theirs), seconds(ours), speed(theirs, ours, target), peak(theirs), peak(ours))
    print(f"`rerun --version`, which is mostly its Python launcher: {seconds(rounds([RERUN, '--version'])[0])}")


def names():
    """A footer has a cell for every chunk and component, so here it unpacks to hundreds of times the data."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.rrd")
        before, ours = rounds(*([program, "optimize", workload("names"), "-o", out] for program in (release(), MILLRACE)), count=3)
    print(f"optimize of 4,000 component names: {seconds(ours)} and {peak(ours)}; 0.1.0 takes {seconds(before)} and {peak(before)}")


def tables():
    """Both are whole processes that write an .rrd file. Rerun's is pyarrow's reader followed by rr.send_dataframe."""
    row("`convert`", "File", "pyarrow and Rerun", "Millrace", "Speed", "Their peak", "Our peak")
    row("---", *["--:"] * 6)
    for kind in "csv", "parquet":
        file = args.dir / f"table.{kind}"
        if not file.exists():
            run(sys.executable, HERE / "send_table.py", "write", file)
        with tempfile.TemporaryDirectory() as folder:
            outputs = Path(folder, "rerun.rrd"), Path(folder, "ours.rrd")
            theirs, ours = rounds([sys.executable, HERE / "send_table.py", "send", file, outputs[0]],
                                  [MILLRACE, "convert", file, "--index", "t", "-o", outputs[1]])
            last = "--index", "t", "--contents", "/table", "--from", "4990000", "--format", "csv"
            if len({run(MILLRACE, "query", output, *last).output for output in outputs}) > 1:
                sys.exit(f"{file}: the two recordings differ in their last rows")
        row(kind, f"{file.stat().st_size / 1e6:,.0f} MB", seconds(theirs), seconds(ours), speed(theirs, ours, 1), peak(theirs), peak(ours))


def footer():
    file = workload("series-optimized")
    query = "--index", "step", "--contents", "/sensor/117", "--from", "500000", "--to", "500999", "--format", "csv"
    runs, = rounds([MILLRACE, "query", file, *query])
    print(f"query of one entity and 1,000 steps in {file.stat().st_size / 1e9:.1f} GB: {seconds(runs)}, {peak(runs)}")


def check():
    """Rerun verifies what `optimize` makes of each workload, and compares its rows."""
    for name in INGEST_TARGETS:
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "out.rrd")
            subprocess.run([MILLRACE, "optimize", workload(name), "-o", out], check=True)
            subprocess.run([RERUN, "rrd", "verify", out], check=True)
            subprocess.run([sys.executable, HERE / "same_rows.py", workload(name), out], check=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ingest, tools, tables, names, footer, check)}
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("parts", nargs="*", metavar="PART", default=["ingest", "tools", "tables", "names"],
                     help="by default ingest, tools, tables and names; also footer and check")
    cli.add_argument("--dir", type=Path, default=Path.home() / ".cache/millrace-workloads",
                     help="where the workloads are kept (2 GB, and 10 GB while footer's is written)")
    cli.add_argument("--runs", type=int, default=5, help="the number of rounds")
    args = cli.parse_args()
    if not set(args.parts) <= parts.keys():
        cli.error(f"the parts are {', '.join(parts)}")
    run(ROOT / "millrace", "--version")  # builds, if need be
    for part in args.parts:
        parts[part]()
        print()
