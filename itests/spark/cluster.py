"""Aggregates a fleet on a standalone master with two workers, and again while one of them is killed."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession, functions as F

JAR, FLEET = sys.argv[1:]
HOME = Path(pyspark.__file__).parent


def await_that(what, condition):
    deadline = time.monotonic() + 180
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"error: waited in vain for {what}")
        time.sleep(0.02)


def kill(process):
    """With the executors that it has started."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def start(stack, scratch, name, main, *arguments):
    process = subprocess.Popen(
        [HOME / "bin/spark-class", f"org.apache.spark.deploy.{main}", "--host", "127.0.0.1", "--webui-port", "0", *arguments],
        env={**os.environ, "SPARK_HOME": str(HOME), "SPARK_SCALA_VERSION": "2.13", "SPARK_LOCAL_DIRS": str(scratch),
             "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"},
        stdout=stack.enter_context(open(scratch / f"{name}.log", "w")), stderr=subprocess.STDOUT, start_new_session=True)
    stack.callback(kill, process)
    return process


def aggregate(fleet):
    value = F.col("/arm/joint3:Scalars:scalars")
    return sorted(fleet.groupBy("recording_id").agg(
        F.count("*"), F.min(value), F.max(value), F.sum((value * 1e9).cast("long")), F.max_by("frame", value)).collect())


with ExitStack() as stack:
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    master = f"spark://127.0.0.1:{port}"
    start(stack, scratch, "master", "master.Master", "--port", str(port))
    await_that("the master", lambda: "ALIVE" in (scratch / "master.log").read_text())
    workers = [start(stack, scratch, f"worker{i}", "worker.Worker", "-c", "1", "-m", "1g", "-d", scratch / f"work{i}", master)
               for i in range(2)]
    spark = (SparkSession.builder.master(master).config("spark.jars", JAR).config("spark.ui.enabled", False)
             .config("spark.ui.showConsoleProgress", False).config("spark.log.level", "FATAL")
             .config("spark.driver.host", "127.0.0.1").config("spark.sql.files.maxPartitionBytes", "8m").getOrCreate())
    stack.callback(spark.stop)
    tracker = spark.sparkContext.statusTracker()

    def executors():
        return len(spark.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) - 1  # The driver is among them.

    await_that("both workers", lambda: executors() == 2)
    fleet = spark.read.format("rrd").option("index", "frame").option("flat", True).load(FLEET)
    calm = aggregate(fleet)
    assert len(calm) == 1000 and all(row[1] == 5000 for row in calm), "rows are missing"
    print(f"With two workers: {len(calm):,} recordings, {sum(row[1] for row in calm):,} rows.")

    def midway():
        stages = map(tracker.getStageInfo, tracker.getActiveStageIds())
        return [stage for stage in stages if stage and stage.numTasks > 10 and 0.3 < stage.numCompletedTasks / stage.numTasks < 0.9]

    with ThreadPoolExecutor() as pool:
        answer = pool.submit(aggregate, fleet)
        await_that("the middle of the job", midway)
        stage = midway()[0]
        kill(workers[0])
        print(f"Killed a worker after {stage.numCompletedTasks} of {stage.numTasks} tasks.")
        assert answer.result(timeout=300) == calm, "the answers differ"
    assert executors() == 1, "Spark has not lost a worker"
    print("The answer is the same.")
