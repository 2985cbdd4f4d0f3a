"""Times `millrace sql` on 1,000 and 10,000 recordings, and our Spark source for the same answer. usage: sql.py JAR FOLDER [THOUSANDS]"""

import csv
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from pyspark.sql import SparkSession, functions as F

JAR, FOLDER = sys.argv[1], Path(sys.argv[2])
MILLRACE = Path(__file__).resolve().parents[2] / "launcher/target/millrace/bin/millrace"
STATEMENT = """SELECT recording_id, max(scalars) AS peak FROM "/motor/temp" JOIN recordings USING (application_id, recording_id)
    WHERE "robot.name" = $$r2$$ GROUP BY ALL HAVING peak > 80"""


def timed(what, answer):
    """The first run is shown apart, since a hub and Spark are still compiling then."""
    times = []
    for _ in range(6):
        start = time.perf_counter()
        result = answer()
        times.append(time.perf_counter() - start)
    print(f"{what}: {median(times[1:]):.2f} s ({min(times[1:]):.2f} to {max(times[1:]):.2f}), the first {times[0]:.2f} s, {len(result)} rows", flush=True)
    return result


def sql(source):
    text = subprocess.run([MILLRACE, "sql", source, STATEMENT, "--format", "csv"], check=True, capture_output=True, text=True).stdout
    return {name: float(peak) for name, peak in list(csv.reader(text.splitlines()))[1:]}


def with_spark():
    def load(**options):
        return spark.read.format("rrd").options(flat=True, **options).load(str(FOLDER / "0"))
    robots = load(static=True, contents="/__properties/**").where(F.col("`property:robot:name`") == "r2")
    peaks = (load(index="frame", contents="/motor/temp").join(robots, ["application_id", "recording_id"]).groupBy("recording_id")
             .agg(F.max(F.col("`/motor/temp:Scalars:scalars`")).alias("peak")).where("peak > 80"))
    return dict(peaks.collect())


spark = (SparkSession.builder.master("local[*]").config("spark.jars", JAR).config("spark.ui.enabled", False)
         .config("spark.ui.showConsoleProgress", False).config("spark.log.level", "ERROR").getOrCreate())
expected = timed("Spark, already started, on 1,000 files", with_spark)
spark.stop()
assert timed("A folder of 1,000 files", lambda: sql(FOLDER / "0")) == expected

with tempfile.TemporaryDirectory(dir=FOLDER.parent) as data:
    with subprocess.Popen([MILLRACE, "serve", "--port", "0", "--no-console", "--data-dir", data], stdout=subprocess.PIPE, text=True) as hub:
        try:
            url = re.search(r"rerun\+\S+", hub.stdout.readline())[0]
            thousands = int(sys.argv[3])
            for part in range(thousands):
                subprocess.run([MILLRACE, "send", FOLDER / str(part), "--to", url], check=True, stdout=subprocess.DEVNULL)
                if part + 1 in (1, thousands):
                    assert expected.items() <= timed(f"A hub with {part + 1},000 recordings", lambda: sql(url)).items()
        finally:
            hub.terminate()
