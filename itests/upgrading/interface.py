"""Every command, flag, JSON key and metric of 0.1.0 is still there."""

import os
import re
from functools import cache
from urllib.request import ProxyHandler, build_opener

from releases import Broken


@cache
def help_text(release, *command):
    """Return a command's help, so wide that no line is wrapped."""
    return release(*command, "--help", env={**os.environ, "MILLRACE_JAVA_OPTS": "-Dpicocli.usage.width=1000"})


def commands(release):
    """Return the names of the commands, aliases included."""
    listing = help_text(release).partition("Commands:")[2].partition("Examples:")[0]
    return [name for names in re.findall(r"^  ([a-z]+(?:, [a-z]+)*)  ", listing, re.M) for name in names.split(", ")]


def flags(release, command):
    lines = re.findall(r"^ {2,6}(?:(-\w), )?(--[\w-]+)", help_text(release, *command), re.M)
    return {" ".join([*command, flag]) for line in lines for flag in line if flag}


def keys(value, path):
    """Return the path and type of everything in a JSON value. A key whose value is null has no type."""
    kind = {bool: "boolean", int: "number", float: "number", str: "string", list: "list", dict: "object"}.get(type(value))
    children = value.items() if kind == "object" else [("[]", item) for item in value] if kind == "list" else []
    return {(path, None), (path, kind)}.union(*(keys(child, f"{path}.{name}") for name, child in children))


def reports(release, folder):
    """Return the keys of every JSON report, and the names of the metrics."""
    drive = folder / "drive.rrd"
    found = {
        "ingest": release.json("ingest", drive),
        "optimize": release.json("optimize", drive, "-o", folder / "out.rrd"),
        "stats FILE": release.json("stats", drive),
        "plugins": release.json("plugins"),
        "bench": release.json("bench", drive, "--strategies", "single", "--subscribers", "text-log", "--runs", 1, "--frames", 5),
    }
    with release.hub(folder / "data") as hub:
        release("send", drive, release.source / "itests/fixtures/archetypes.rrd", "--to", hub.url)
        for command in "list", "stats", "plugins":
            found[f"{command} URL"] = release.json(command, hub.url)
        for table in "catalog", "entity-tree", "text-log", "time-histogram", "scalar-stats":
            found[f"table {table}"] = release.rows(hub.url, "--table", table)
        web = build_opener(ProxyHandler({}))
        web.open(f"{hub.console}/healthz", timeout=30).close()
        with web.open(f"{hub.console}/metrics", timeout=30) as reply:
            metrics = set(re.findall(r"^# TYPE (\S+ \S+)", reply.read().decode(), re.M))
    return set().union(*(keys(report, name) for name, report in found.items())), metrics


def check(trial):
    def kept(what, old, new):
        if not old:
            raise Broken(f"found no {what} in 0.1.0")
        trial.same(f"the missing {what}", [], sorted(old - new, key=str))

    names = commands(trial.old)
    old_flags, new_flags = (set().union(*(flags(release, command) for command in [(), *zip(names)])) for release in (trial.old, trial.new))
    kept("flags", old_flags, new_flags)
    old_keys, old_metrics = reports(trial.old, trial.folder("interface-old"))
    new_keys, new_metrics = reports(trial.new, trial.folder("interface-new"))
    kept("JSON keys", old_keys, new_keys)
    kept("metrics", old_metrics, new_metrics)
    return (f"{len(names)} commands, {len(old_flags)} flags, {len({path for path, _ in old_keys})} JSON keys with their types, "
            f"and {len(old_metrics)} metrics")
