"""Time tables in and queries out. usage: table_bench.py MILLRACE FOLDER

Writes 3 GB to FOLDER. Each time is the median of five runs, and Rerun's alternate with Millrace's.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import rerun as rr
from pyarrow import flight

millrace, folder = sys.argv[1], Path(sys.argv[2])
ROWS, RUNS = 10_000_000, 5


def write(name, rows):
    random = np.random.default_rng(1)
    schema = pa.schema([("t", pa.int64()), *((f"c{i}", pa.float64()) for i in range(10))])
    with pa.ipc.new_file(folder / name, schema) as writer:
        for start in range(0, rows, 50_000):
            writer.write_batch(pa.record_batch([np.arange(start, start + 50_000), *random.random((10, 50_000))], schema))
    return folder / name


def run(*arguments, **environment):
    """The seconds and the peak resident megabytes of a Millrace process."""
    start = time.perf_counter()
    process = subprocess.Popen([millrace, *arguments], stdout=subprocess.DEVNULL, env={**os.environ, **environment})
    peak = 0
    while process.poll() is None:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = int(found[1]) * 1024 / 1e6 if found else peak
        time.sleep(0.02)
    assert process.returncode == 0
    return time.perf_counter() - start, peak


def send_dataframe(table):
    """Rerun needs its metadata, and gets it for free, as it does the reading of the file."""
    index = table.schema[0].with_metadata({"rerun:kind": "index", "rerun:index_name": "t"})
    data = (f.with_metadata({"rerun:entity_path": "/table", "rerun:component": f.name}) for f in list(table.schema)[1:])
    table = pa.table(table.columns, schema=pa.schema([index, *data]))
    start = time.perf_counter()
    with rr.RecordingStream("bench") as stream:
        stream.save(folder / "rerun.rrd")
        rr.send_dataframe(table, recording=stream)
        stream.flush()
    seconds = time.perf_counter() - start
    assert (folder / "rerun.rrd").stat().st_size > 8 * 10 * ROWS
    (folder / "rerun.rrd").unlink()
    return seconds


def report(what, times, rows=None):
    median = statistics.median(times)
    rate = f", {rows / median / 1e6:.1f} million rows a second" if rows else ""
    print(f"{what}: {median:.2f} s ({min(times):.2f} to {max(times):.2f}){rate}", flush=True)


def stream(client, what, rows, **ticket):
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        assert sum(chunk.data.num_rows for chunk in client.do_get(flight.Ticket(json.dumps(ticket)))) == rows
        times.append(time.perf_counter() - start)
    report(what, times, rows)


def put(client, name, table):
    table = table.replace_schema_metadata({"millrace:index": "t"})
    writer, _ = client.do_put(flight.FlightDescriptor.for_path("dataframe", name), table.schema)
    with writer:
        writer.write_table(table, max_chunksize=50_000)


folder.mkdir(parents=True, exist_ok=True)
source = write("table.arrow", ROWS)
table = pa.ipc.open_file(source.open("rb")).read_all()
pairs = [(send_dataframe(table), run("ingest", source, "--index", "t")[0]) for _ in range(RUNS)]
report("rr.send_dataframe to a file", [pair[0] for pair in pairs], ROWS)
report("millrace ingest", [pair[1] for pair in pairs], ROWS)

large = write("large.arrow", 15_000_000)
seconds, peak = run("convert", large, "--index", "t", "-o", "/dev/null", MILLRACE_JAVA_OPTS="-Xmx128m -Xmn32m")
print(f"convert of {large.stat().st_size / 1e6:.0f} MB with a heap of 128 MiB: {seconds:.1f} s, {peak:.0f} MB resident")
large.unlink()
source.unlink()

serve = [millrace, "serve", "--port", "0", "--no-journal", "--memory-limit", "6GB", "--data-dir", folder]
with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as hub:
    try:
        client = flight.connect("grpc://127.0.0.1:" + re.search(r":(\d+)/proxy", hub.stdout.readline())[1])
        put(client, "wide", table)
        put(client, "narrow", table.select(["t", "c0"]))
        for entity in range(10):
            times = np.arange(entity, ROWS, 10)
            put(client, "joined", pa.table({"t": times, f"/e{entity}:v": times / 2}))
        stream(client, "one entity, one column", ROWS, recording="narrow", index="t")
        stream(client, "one entity, ten columns", ROWS, recording="wide", index="t")
        stream(client, "one entity, ten columns, flat", ROWS, recording="wide", index="t", flat=True)
        stream(client, "ten entities that take turns, filled", ROWS, recording="joined", index="t", fill_latest_at=True)
    finally:
        hub.terminate()
