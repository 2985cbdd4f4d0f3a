"""The Java and Python programs of 0.1.0's manual work with this release. The Java ones are compiled once, against 0.1.0."""

import os
import sys

from releases import examples, jdk, replace_once, run, stop

# The jars that these programs need in 0.1.0.
JARS = [f"millrace-{name}" for name in
        "sdk api chunk rrd query store dataframe transport grpc arrow-format arrow arrow-vector slf4j".split()] + [
        "flatbuffers-java", "lz4-java", "jackson-core", "jackson-databind", "jackson-annotations", "commons-codec"]
ADDED_JARS = ["millrace-spi", "millrace-recordings", "millrace-arrow-ipc"]

PROGRAM = """
import dev.millrace.arrow.Arrows;
import dev.millrace.query.*;
import dev.millrace.sdk.*;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.arrow.vector.ipc.ArrowReader;

public class Manual {
  public static void main(String[] args) throws Exception {
    %s
    %s
    var recording = run;
    var allocator = new org.apache.arrow.memory.RootAllocator();
    %s
  }
}
"""


def class_path(release, names):
    return os.pathsep.join(str(release.home / f"bundles/{name}.jar") for name in names)


def java_program(trial, classes, release, jars, hub):
    """Run the program, check what it printed, saved and sent, and return the cells that it saved."""
    folder = hub.data.parent
    printed = run(jdk("java"), "--add-opens=java.base/java.nio=ALL-UNNAMED", "-cp", f"{classes}{os.pathsep}{class_path(release, jars)}",
                  "Manual", hub.url, cwd=folder).splitlines()
    trial.same(f"the program's output in {release.name}", ["DURABLE", "0 [98.0]", "1 [97.5]", "2 [97.0]"], printed[:4])
    trial.same(f"the battery in Arrow's vectors in {release.name}", ["98.0", "97.5", "97.0"],
               [dict(zip(printed[4].split("\t"), line.split("\t")))["/battery:Scalars:scalars"] for line in printed[5:8]])
    saved = release.rows(folder / "run.rrd", "--index", "frame")
    trial.same(f"the hub's copy in {release.name}", saved, release.rows(hub.url, "--index", "frame"))
    return [{name: cell for name, cell in row.items() if name != "log_time"} for row in saved]


def python_programs(hub):
    """The example of Flight asserts that its dataframe comes back unchanged."""
    flight, = examples("docs/dataframes.md", "python")
    run(sys.executable, "-c", replace_once(flight, "grpc://127.0.0.1:9876", hub.flight))
    sinks, = examples("docs/hub.md", "python")
    run(sys.executable, "-c", "import rerun as rr\nrr.init('my_robot', recording_id='python')\n"
        + replace_once(sinks, "GrpcSink()", f"GrpcSink({hub.url!r})")
        + "rr.set_time('frame', sequence=1)\nrr.log('speed', rr.Scalars(2.5))\nrr.disconnect()", cwd=hub.data.parent)


def check(trial):
    old, new = trial.old, trial.new
    classes = trial.folder("classes")
    logging, reading = examples("docs/sdk.md", "java")
    arrow, = examples("docs/dataframes.md", "java")
    logging = replace_once(logging, ".connect()", ".connect(args[0])")
    logging = replace_once(logging, "ofSeconds(10)", "ofSeconds(120)")  # A busy machine must not fail the flush.
    (classes / "Manual.java").write_text(PROGRAM % (logging, reading, arrow))
    run(jdk("javac"), "-proc:none", "-nowarn", "-cp", class_path(old, JARS), classes / "Manual.java")

    with old.hub(trial.folder("sdk-old") / "data") as hub:
        expected = java_program(trial, classes, old, JARS, hub)
    with new.hub(trial.folder("sdk-old-jars") / "data") as hub:
        trial.same("0.1.0's jars and commands with this release's hub", expected, java_program(trial, classes, old, JARS, hub))
    trial.upgrade_step(f"the class path has {', '.join(ADDED_JARS)} too", "millrace-spi.jar")
    with new.hub(trial.folder("sdk-new") / "data") as hub:
        trial.same("the cells that the program logs", expected, java_program(trial, classes, new, JARS + ADDED_JARS, hub))
        python_programs(hub)
        rows = new.rows(hub.url, "--recording", "python", "--index", "frame", "--flat")
        trial.same("what Rerun's SDK logged", [2.5], [row["/speed:Scalars:scalars"] for row in rows])
        stop(hub)
    return "3 Java examples run on the old and the new jars, and the old jars with the new hub; 2 Python examples run"
