"""Plug-ins that were built against 0.1.0 work in this release, without being rebuilt."""

import shutil
import time
from pathlib import Path

from releases import examples, replace_once, run, stop

EXAMPLE = "store-subscribers/example-alarm"
HEADER = "package com.example.alarm;\n" + "".join(f"import {name};\n" for name in (
    "dev.millrace.api.ingest.*", "dev.millrace.api.store.*", "dev.millrace.api.subscribe.*", "java.util.*", "java.util.concurrent.*",
    "org.osgi.service.component.annotations.Component"))


def build(old):
    """Build 0.1.0's example, and copies of it with other classes, as its manual says. Return the jars."""
    subscriber, strategy = examples("docs/plugins.md", "java")
    sources = {"RowCount": HEADER + subscriber, "Stealing": HEADER + strategy,
               "ByteRows": Path(__file__).with_name("ByteRows.java").read_text()}
    projects = old.source / "old-plugins"
    jars = [old.source / EXAMPLE / "target/example-alarm.jar", *(projects / name / f"target/{name}.jar" for name in sources)]
    built = projects / "built-from"
    if not built.exists() or built.read_text() != repr(sources):
        shutil.rmtree(projects, ignore_errors=True)
        for name, source in sources.items():
            java = projects / name / f"src/main/java/com/example/alarm/{name}.java"
            java.parent.mkdir(parents=True)
            java.write_text(source)
            (projects / name / "pom.xml").write_text((old.source / EXAMPLE / "pom.xml").read_text().replace("example-alarm", name))
            (projects / name / "bnd.bnd").write_text(replace_once((old.source / EXAMPLE / "bnd.bnd").read_text(), "alarm", name))
        # One build with 0.1.0's own modules, so that nothing is installed in the user's Maven repository.
        modules = "".join(f"<module>{name}</module>" for name in ("..", *sources))
        (projects / "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>com.example</groupId><artifactId>old-plugins</artifactId>"
            f"<version>1</version><packaging>pom</packaging><modules>{modules}</modules></project>")
        run("./mvnw", "-B", "-q", "-f", projects, "package", "-Dmaven.test.skip", "-am",
            "-pl", ",".join(f":millrace-{name}" for name in ("example-alarm", *sources)), cwd=old.source, timeout=1800)
        built.write_text(repr(sources))
    return jars


def install(old, folder):
    folder.mkdir()
    for file in *build(old), old.source / EXAMPLE / "example-alarm.cfg":
        shutil.copy(file, folder)
    return folder


def alarms(release, *source):
    rows = release.rows(*source, "--index", "frame", "--contents", "/alarms/**")
    return [(row["frame"], *row["/alarms/arm/angle:TextLog:level"]) for row in rows]


def count(release, hub):
    return [row["rows"] for row in release.rows(hub.url, "--table", "row-count")]


def check(trial):
    # The example's threshold is 100, and the angle is the frame modulo 200.
    crossings = sorted([(frame, "WARN") for frame in range(101, 2000, 200)] + [(frame, "INFO") for frame in range(200, 2000, 200)])
    for release in trial.old, trial.new:
        folder = trial.folder(f"plugins in {release.name}")
        plugins = "--plugins", install(trial.old, folder / "my-plugins")
        drive = folder / "drive.rrd"
        (folder / "few.bytes").write_bytes(bytes([1, 7, 42]))

        def same(what, expected, actual):
            trial.same(f"{what}, in {release.name}", expected, actual)

        same("the example's alarms", crossings, alarms(release, drive, *plugins))
        rows = release.json("ingest", drive)["rows"] + len(crossings)
        report = release.json("ingest", drive, *plugins, "--strategy", "stealing", "--show", "row-count")
        same("the strategy and the subscriber", ["stealing", rows, [{"rows": rows}]], [report[key] for key in ("strategy", "rows", "table")])
        converted = release.rows(folder / "few.bytes", *plugins, "--index", "row_index", "--flat")
        same("the converter", [1, 7, 42], [row["/few:value"] for row in converted])

        with release.hub(folder / "data", *plugins) as hub:
            release("strategy", hub.url, "stealing", "--data-dir", hub.data)
            release("send", drive, "--to", hub.url)
            deadline = time.monotonic() + 30
            while (counted := count(release, hub)) != [rows] and time.monotonic() < deadline:
                time.sleep(0.2)
            same("a hub's count of rows", [rows], counted)
            same("a hub's alarms", crossings, alarms(release, hub.url))
            same("a hub's strategy", "stealing", release.json("stats", hub.url)["strategy"])
            stop(hub)
    return "two subscribers, a strategy and a converter give the expected values in both releases"
