"""The table of `compare tables`, and Rerun's way to convert it. usage: send_table.py write TABLE | send TABLE OUT.rrd"""

import sys

import pyarrow as pa

ROWS = 5_000_000


def write(file):
    import numpy as np
    from pyarrow import csv, parquet

    random = np.random.default_rng(1)
    table = pa.table({"t": np.arange(ROWS), "level": random.uniform(0, 10, ROWS).round(2), "count": random.integers(0, 1000, ROWS)})
    (csv.write_csv if file.endswith(".csv") else parquet.write_table)(table, file)


def send(file, output):
    import rerun as rr

    if file.endswith(".csv"):
        from pyarrow.csv import read_csv as read
    else:
        from pyarrow.parquet import read_table as read
    table = read(file)
    index = table.schema[0].with_metadata({"rerun:kind": "index", "rerun:index_name": "t"})
    data = (field.with_metadata({"rerun:entity_path": "/table", "rerun:component": field.name}) for field in list(table.schema)[1:])
    with rr.RecordingStream("table") as stream:
        stream.save(output)
        rr.send_dataframe(pa.table(table.columns, schema=pa.schema([index, *data])), recording=stream)


{"write": write, "send": send}[sys.argv[1]](*sys.argv[2:])
