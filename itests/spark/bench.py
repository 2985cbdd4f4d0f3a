"""Times loading and aggregating parts of a fleet in local mode, and counts the bytes that are read."""

import statistics
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession, functions as F

JAR, FLEET = sys.argv[1:]
FILES = sorted(map(str, Path(FLEET).glob("*.rrd")))
JOINT = "/arm/joint3:Scalars:scalars"
spark = (SparkSession.builder.master("local[*]").config("spark.jars", JAR).config("spark.ui.enabled", False)
         .config("spark.ui.showConsoleProgress", False).config("spark.log.level", "ERROR").getOrCreate())
hadoop = spark._jvm.org.apache.hadoop.fs.FileSystem


def load(files, **options):
    return spark.read.format("rrd").options(index="frame", flat=True, **options).load(files)


def everything(files):
    fleet = load(files)
    rows = fleet.groupBy("recording_id").agg(F.count("*"), *(F.avg(F.col(name)) for name in fleet.columns[3:])).collect()
    assert [row[1] for row in rows] == [5000] * len(files)


def share(what, query):
    hadoop.clearStatistics()
    start = time.perf_counter()
    count = query().agg(F.count(F.col(JOINT))).first()[0]
    seconds = time.perf_counter() - start
    read = sum(one.getBytesRead() for one in hadoop.getAllStatistics())
    print(f"{what}: {count:,} values, {seconds:.2f} s, {read / sum(Path(file).stat().st_size for file in FILES):.1%} of the bytes")


everything(FILES)
times = {100: [], 250: [], 500: [], 1000: []}
for _ in range(5):
    for count, runs in times.items():
        start = time.perf_counter()
        everything(FILES[:count])
        runs.append(time.perf_counter() - start)
for count, runs in times.items():
    print(f"{count:,} recordings: median {statistics.median(runs):.2f} s, from {min(runs):.2f} to {max(runs):.2f}")
share("One column", lambda: load(FLEET))
share("One entity and a tenth of the time, by options", lambda: load(FLEET, contents="/arm/joint3", **{"from": 2250, "to": 2749}))
share("The same, by a column and a filter", lambda: load(FLEET).where("frame between 2250 and 2749"))
