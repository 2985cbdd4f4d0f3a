"""The commands in 0.1.0's README, docs and --help succeed in this release, and give the same data as in 0.1.0."""

import os
import re
import shlex
import shutil

import pyarrow.parquet

import compare
import interface
import plugins
from releases import Broken, examples, run, serving, stop

# The lines that are not run here, and why. A line that matches none of these and runs no millrace command is a failure.
NOT_RUN = {
    r"\./mvnw |mvn |mkdir -p ~/opt|export PATH=|source ~/opt": "build or install",
    r"cp |mkdir -p ~/my-plugins": "build the example plug-in, as the part 'plugins' does",
    r"python my_robot\.py": "log with Rerun's SDK, as the part 'sdk' does",
    r"rerun --connect ": "open Rerun's viewer",
    r"pyspark ": "start Spark",
    r"(\$\()?itests/": "are the developers' own benchmarks",
}
COMMAND = re.compile(r"(?:^|(?<= ))(?:\./)?millrace (\w+|--help)")


def lines(old):
    """Return each example once, in the manual's order."""
    pages = run("git", "-C", compare.ROOT, "ls-tree", "--name-only", compare.RELEASE, "README.md", "docs/").split()
    blocks = [block for page in pages if page.endswith(".md") for block in examples(page, "sh")]
    for command in (), *zip(interface.commands(old)):
        blocks.append(interface.help_text(old, *command).partition("Examples:\n")[2].partition("\n\n")[0])
    text = re.sub(r"\s*\\\n\s*", " ", "\n".join(blocks))
    return list(dict.fromkeys(re.sub(r"\s+# .*", "", line).strip().replace("./millrace ", "millrace ") for line in text.splitlines() if line.strip()))


def localised(line, command, hub):
    """Point a client at the test's hub, put a server on free ports, and keep a benchmark short."""
    line, urls = re.subn(r"rerun\+http://\S+", hub.url, line)
    added = ""
    if command == "serve":
        line = re.sub(r" --port \d+", "", line)
        added = " --port 0" if "headless" in line else " --port 0 --console-port 0"
    elif command in ("send", "list", "export", "drop", "strategy") and not urls:
        added = f" --to {hub.url}" if command == "send" else f" {hub.url}"
    elif command == "bench":
        line = re.sub(r" --(runs|frames) \d+", "", line)
        added = ("" if ".rrd" in line else " drive.rrd") + " --runs 1 --frames 2"
    if command == "query" and urls:
        added += " --recording run-17"  # The test's hub has several.
    return line.replace(f"millrace {command}", f"millrace {command}{added}", 1)


class Side:
    """One release, in a folder of its own that has the files that the examples name."""

    def __init__(self, trial, release):
        self.release = release
        self.hub = None
        self.folder = folder = trial.folder(f"manual-{release.name.replace(' ', '-')}")
        self.environment = {**os.environ, "HOME": str(folder), "PATH": f"{release.program.parent}{os.pathsep}{os.environ['PATH']}"}
        self.environment.pop("MILLRACE_TOKEN", None)
        plugins.install(trial.old, folder / "my-plugins")
        for place in "docs", "servers", ".cache/millrace-workloads":
            (folder / place).mkdir(parents=True)
        for copy in "run.rrd", "servers/drive.rrd", ".cache/millrace-workloads/air-traffic.rrd":
            shutil.copy(folder / "drive.rrd", folder / copy)

    def execute(self, line, command):
        """Return the standard output. A server is stopped once it has started."""
        line = localised(line, command, self.hub)
        if command != "serve":
            # head closes the pipe early, which is no failure.
            return run("bash", "+o" if "| head" in line else "-o", "pipefail", "-c", line, cwd=self.folder, env=self.environment)
        with serving(["env", *shlex.split(line)], self.folder / "servers", env=self.environment) as server:
            stop(server)
        return ""


def cells(trial, file):
    """Read a file with 0.1.0, which also shows that its users can read this release's files."""
    if file.suffix == ".csv":
        return file.read_text()
    if file.suffix == ".parquet":
        return pyarrow.parquet.read_table(file).to_pylist()
    return {store["recording_id"]: trial.old.rows(file, "--recording", store["recording_id"], "--index", store["timelines"][0]["name"], "--all-rows")
            for store in trial.old.json("stats", file)["stores"] if store["timelines"]}


def check(trial):
    old, new = sides = [Side(trial, release) for release in (trial.old, trial.new)]
    skipped = dict.fromkeys(NOT_RUN.values(), 0)
    ran = compared = 0
    with trial.old.hub(old.folder / "millrace-data") as old.hub, trial.new.hub(new.folder / "millrace-data") as new.hub:
        for side in sides:
            side.execute("millrace send drive.rrd", "send")
        for line in lines(trial.old):
            reason = next((reason for pattern, reason in NOT_RUN.items() if re.match(pattern, line)), None)
            found = COMMAND.search(line)
            if reason:
                skipped[reason] += 1
                continue
            if not found and not line.startswith("echo "):
                raise Broken(f"no rule for the line: {line}")
            command = found[1] if found else "echo"
            written = re.search(r" -o (\S+)", line)
            try:
                # 0.1.0 runs only the lines that write something, which is compared or used later.
                if written or command in ("send", "drop", "echo"):
                    old.execute(line, command)
                new.execute(line, command)
                # Later lines read these two files, and must accept the ones that 0.1.0 writes.
                if (kept := re.search(r"(?:> |--save )(before\.json|air\.rrd)", line)) and not (old.folder / kept[1]).exists():
                    old.execute(line, command)
                    shutil.copy(old.folder / kept[1], new.folder)
                ran += 1
                if written:
                    before, after = (cells(trial, side.folder / written[1]) for side in sides)
                elif command == "query":
                    before, after = (side.execute(f"{line} --format jsonl", command).splitlines() for side in sides)
                else:
                    continue
            except Broken as problem:
                trial.fail(f"{line}\n{problem}")
                continue
            if not before:
                trial.fail(f"the sample files give no data for: {line}")
            trial.same(line, before, after)
            compared += 1
    for reason, count in skipped.items():
        print(f"  Not run: {count} that {reason}")
    return f"{ran} command lines succeed, and the data from {compared} of them is compared with 0.1.0's"
