"""Write one table of many Arrow types in every container that Millrace reads. usage: tables.py FOLDER"""

import datetime
import decimal
import sys

import pyarrow as pa
import pyarrow.parquet

columns = {
    "bool": pa.array([True, None, False]),
    "int8": pa.array([-128, None, 127], pa.int8()),
    "uint32": pa.array([0, None, 2**32 - 1], pa.uint32()),
    "uint64": pa.array([0, None, 2**64 - 1], pa.uint64()),
    "float32": pa.array([float("nan"), None, -0.0], pa.float32()),
    "decimal": pa.array([decimal.Decimal("-1.25"), None, decimal.Decimal("99999999999999999999.99")]),
    "text": pa.array(["é", None, ""], pa.large_string()),
    "category": pa.array(["a", None, "a"]).dictionary_encode(),
    "binary": pa.array([b"\0\xff", None, b""]),
    "date": pa.array([datetime.date(1969, 7, 20), None, datetime.date(2024, 2, 29)]),
    "stamp": pa.array([-1, None, 1_700_000_000_000_001], pa.timestamp("us", "Europe/Berlin")),
    "duration": pa.array([-5, None, 7], pa.duration("ms")),
    "list": pa.array([[1, None], None, []], pa.large_list(pa.int32())),
    "vector": pa.array([[1, 2], [3, 4], [5, 6]], pa.list_(pa.float32(), 2)),
    "struct": pa.array([{"a": 1, "b": ["x"]}, None, {"a": None, "b": None}]),
    "map": pa.array([[("k", 1)], None, []], pa.map_(pa.string(), pa.int64())),
}
table = pa.table(columns)
for codec in "none", "snappy", "gzip", "zstd", "lz4":
    pa.parquet.write_table(table, f"{sys.argv[1]}/{codec}.parquet", compression=codec, row_group_size=2)
pa.parquet.write_table(table, f"{sys.argv[1]}/v2.parquet", data_page_version="2.0", use_dictionary=["int64"])

table = table.append_column("view", pa.array(["longer than twelve bytes", None, "x"], pa.string_view()))
table = table.append_column("runs", pa.RunEndEncodedArray.from_arrays([2, 3], [1.5, None]))
for name, start, codec in ("lz4.arrow", pa.ipc.new_file, "lz4"), ("zstd.arrows", pa.ipc.new_stream, "zstd"):
    with start(f"{sys.argv[1]}/{name}", table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as writer:
        writer.write_table(table, max_chunksize=2)
