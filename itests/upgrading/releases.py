"""Runs the commands and hubs of the two releases, and collects the failures."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from collections import namedtuple
from contextlib import contextmanager
from pathlib import Path

import compare

Hub = namedtuple("Hub", "url flight console data process")


class Broken(Exception):
    """A failure after which the rest of a part cannot run."""


def run(*command, timeout=300, **options):
    """Return the standard output of a command that must succeed."""
    done = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=timeout, **options)
    if done.returncode:
        raise Broken(f"exit code {done.returncode} from {' '.join(map(str, command))[-400:]}\n{(done.stderr or done.stdout)[-2000:]}")
    return done.stdout


def jdk(tool):
    return Path(os.environ["JAVA_HOME"], "bin", tool) if os.environ.get("JAVA_HOME") else tool


def old_page(path):
    return run("git", "-C", compare.ROOT, "show", f"{compare.RELEASE}:{path}")


def examples(path, language):
    """Return the fenced blocks of a page of the old manual."""
    return re.findall(rf"^```{language}\n(.*?)^```", old_page(path), re.M | re.S)


def replace_once(text, old, new):
    if text.count(old) != 1:
        raise Broken(f"expected {old!r} once in:\n{text}")
    return text.replace(old, new)


@contextmanager
def serving(command, folder, data=None, **options):
    """Start a command that runs a hub, wait for its addresses, and kill it at the end if it still runs."""
    log = folder / "hub.log"
    with open(log, "w") as output:
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)
    try:
        deadline = time.monotonic() + 180
        while "To view" not in (text := log.read_text()):
            if process.poll() is not None or time.monotonic() > deadline:
                raise Broken(f"the hub did not start: {' '.join(map(str, command))}\n{text}")
            time.sleep(0.1)
        time.sleep(0.3)  # for the rest of the banner
        text = log.read_text()
        address = re.search(r"rerun\+http://(127\.0\.0\.1:\d+)/proxy", text)[1]
        console = re.search(r"(?<!\+)http://127\.0\.0\.1:\d+", text)
        yield Hub(f"rerun+http://{address}/proxy", f"grpc://{address}", console and console[0], data, process)
    finally:
        process.kill()
        process.wait()


def stop(hub):
    hub.process.send_signal(signal.SIGTERM)
    if code := hub.process.wait(60):
        raise Broken(f"a hub that got SIGTERM exited with {code}")


class Release:
    def __init__(self, name, program):
        self.name = name
        self.program = program
        self.home = program.parent.parent
        self.source = self.home.parents[2]

    def __call__(self, *arguments, **options):
        return run(self.program, *arguments, **options)

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def rows(self, *arguments):
        return [json.loads(line) for line in self("query", *arguments, "--format", "jsonl").splitlines()]

    def hub(self, data, *arguments):
        command = self.program, "serve", "--bind", "127.0.0.1", "--port", 0, "--console-port", 0, "--data-dir", data, *arguments
        return serving(command, data.parent, data)


class Trial:
    def __init__(self, old, new, scratch):
        self.old = old
        self.new = new
        self.scratch = scratch
        self.samples = scratch / "samples"
        self.failures = []

    def folder(self, name):
        """Return a new folder with a copy of the sample files."""
        return Path(shutil.copytree(self.samples, self.scratch / name))

    def fail(self, message):
        self.failures.append(message)
        print(f"FAILED: {message}")

    def same(self, what, expected, actual):
        if expected == actual:
            return
        if isinstance(expected, list) and len(expected) == len(actual):
            expected, actual = next(pair for pair in zip(expected, actual) if pair[0] != pair[1])
        if isinstance(expected, dict):
            keys = [key for key in {**expected, **actual} if expected.get(key, ...) != actual.get(key, ...)]
            expected, actual = ({key: side[key] for key in keys if key in side} for side in (expected, actual))
        self.fail(f"{what}: expected {str(expected)[:600]}, and got {str(actual)[:600]}")

    def upgrade_step(self, difference, phrase):
        """Accept a difference between the releases, provided that the changelog's upgrade steps have the phrase."""
        steps = (compare.ROOT / "CHANGELOG.md").read_text().partition("# Upgrading from 0.1.0")[2]
        rows = [line.strip("| ") for line in steps.splitlines() if phrase in line]
        if rows:
            print(f"  Exception: {difference}\n    Changelog: {rows[0]}")
        else:
            self.fail(f"{difference}, and no upgrade step in CHANGELOG.md mentions {phrase!r}")
