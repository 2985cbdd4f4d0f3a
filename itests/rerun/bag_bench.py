"""Time `millrace convert` beside `rerun mcap convert`, in alternating runs. usage: bag_bench.py MILLRACE FOLDER [ROUNDS]

It writes the bags of bags.py into FOLDER, once. A figure is the median for the whole process.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

BAGS = {"s600": ["--seconds", "600"], "s3600": ["--seconds", "3600"], "heavy": ["--seconds", "60", "--heavy"]}


def run(*command):
    """Seconds, and the peak resident memory in MB."""
    os.sync()
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


if __name__ == "__main__":
    millrace, folder, rounds = sys.argv[1], Path(sys.argv[2]), int((sys.argv[3:] or [5])[0])
    out = folder / "out.rrd"
    folder.mkdir(parents=True, exist_ok=True)
    for name, options in BAGS.items():
        if not (folder / name).exists():
            subprocess.run([sys.executable, Path(__file__).with_name("bags.py"), folder / name, *options], check=True)
        bag = next((folder / name).glob("*.mcap"))
        commands = {"Millrace": [millrace, "convert"], "Rerun": [Path(sys.executable).with_name("rerun"), "mcap", "convert"]}
        runs = {who: [] for who in commands}
        for _ in range(1 + rounds):
            for who, command in commands.items():
                runs[who].append(run(*command, bag, "-o", out))
                out.unlink()
        medians = {who: [statistics.median(figures) for figures in zip(*own[1:])] for who, own in runs.items()}
        print(f"{name}, {bag.stat().st_size / 1e6:.0f} MB:", *(f"{who} {seconds:.2f} s and {peak:.0f} MB;" for who, (seconds, peak) in medians.items()),
              f"{medians['Rerun'][0] / medians['Millrace'][0]:.2f}x", flush=True)
