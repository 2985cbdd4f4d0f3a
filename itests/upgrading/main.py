"""Check that data, plug-ins, programs and commands from release 0.1.0 work with this checkout.

Run it through itests/upgrade. The release is built from git the first time. Every hub listens on free ports of 127.0.0.1.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import compare
import data
import interface
import manual
import plugins
import samples
import sdk
from releases import Broken, Release, Trial

PARTS = {part.__name__: part for part in (data, plugins, sdk, interface, manual)}

cli = argparse.ArgumentParser(prog="itests/upgrade", description=__doc__)
cli.add_argument("parts", nargs="*", metavar="PART", default=list(PARTS), help=f"by default all: {', '.join(PARTS)}")
cli.add_argument("--dir", type=Path, default=Path.home() / ".cache/millrace-workloads", help="where the release is built and kept")
args = compare.args = cli.parse_args()
if not set(args.parts) <= PARTS.keys():
    cli.error(f"the parts are {', '.join(PARTS)}")
args.dir = args.dir.resolve()
if subprocess.run([compare.ROOT / "millrace", "--version"]).returncode:  # builds, if need be
    sys.exit(1)

with tempfile.TemporaryDirectory() as scratch:
    trial = Trial(Release("0.1.0", compare.release()), Release("this release", compare.MILLRACE), Path(scratch))
    samples.write(trial.samples)
    for name in args.parts:
        try:
            earlier = len(trial.failures)
            summary = PARTS[name].check(trial)
            print(f"{name}: {summary if len(trial.failures) == earlier else 'failed'}")
        except (Broken, subprocess.TimeoutExpired) as problem:
            trial.fail(f"{name}: {problem}")
print(f"{len(trial.failures)} failures")
sys.exit(1 if trial.failures else 0)
