"""Writes the small Parquet and Arrow files in itests/fixtures/seeds, from which the fuzzers start.

Usage: python table_seeds.py FOLDER. Most files are not compressed, so that a changed byte reaches a decoder.
"""

import decimal
import pathlib
import sys

import pyarrow as pa
import pyarrow.parquet as pq

folder = pathlib.Path(sys.argv[1])
folder.mkdir(exist_ok=True)

numbers = pa.table({"frame": [1, 2, 3], "x": pa.array([1.5, None, 1.5], pa.float32()), "text": ["a", "b", None]})
scalars = pa.table(
    {
        "time": pa.array([1, 2], pa.timestamp("s", "UTC")),
        "d": [decimal.Decimal("1.25"), None],
        "on": [True, None],
        "day": pa.array([0, 86_400_000], pa.date64()),
        "id": pa.array([b"ab", b"cd"], pa.binary(2)),
    }
)
nested = pa.table(
    {
        "p": pa.array([[1, 2], [3, 4]], pa.list_(pa.uint8(), 2)),
        "s": [{"a": [1.5], "b": "x"}, None],
        "m": pa.array([[("k", 1)], []], pa.map_(pa.string(), pa.int16())),
    }
)
encoded = pa.table(
    {
        "kind": pa.array(["a", "b", "a"]).dictionary_encode(),
        "view": pa.array(["short", "a text that is not inline", None], pa.string_view()),
        "run": pa.RunEndEncodedArray.from_arrays([2, 3], [1.5, 2.5]),
        "either": pa.UnionArray.from_dense(pa.array([0, 1, 0], pa.int8()), pa.array([0, 0, 1], pa.int32()), [pa.array([1, 2]), pa.array(["x"])]),
    }
)


def parquet(name, table, compression="none", store_schema=False, **options):
    pq.write_table(table, folder / f"{name}.parquet", compression=compression, store_schema=store_schema, write_statistics=False, **options)


parquet("dictionary", numbers, row_group_size=2)
parquet("plain", numbers, use_dictionary=False, data_page_version="2.0")
parquet("delta", numbers, use_dictionary=False, column_encoding={"frame": "DELTA_BINARY_PACKED", "x": "BYTE_STREAM_SPLIT", "text": "DELTA_BYTE_ARRAY"})
parquet("packed", numbers.append_column("y", [[4, 5, 6]]), {"frame": "snappy", "x": "zstd", "text": "gzip", "y": "lz4"})
parquet("scalars", scalars, store_schema=True)
parquet("int96", scalars.select(["time"]), use_deprecated_int96_timestamps=True)
parquet("nested", nested, store_schema=True)

for name, table, opener, codec in [
    ("numbers", numbers, pa.ipc.new_file, None),
    ("scalars", scalars, pa.ipc.new_stream, None),
    ("nested", nested, pa.ipc.new_file, None),
    ("encoded", encoded, pa.ipc.new_stream, None),
    ("lz4", numbers, pa.ipc.new_file, "lz4"),
    ("zstd", numbers, pa.ipc.new_stream, "zstd"),
]:
    with opener(str(folder / f"{name}.arrow"), table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as writer:
        writer.write_table(table, max_chunksize=2)
