"""Have pyarrow and pandas read back every Arrow type that `query` writes, with nulls, flat and not.

usage: written_types.py MILLRACE FOLDER PORT_OF_A_HUB
"""

import decimal
import re
import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.flight
import pyarrow.parquet

millrace, folder, port = sys.argv[1:]
URL = f"rerun+http://127.0.0.1:{port}/proxy"
hub = pa.flight.connect(f"grpc://127.0.0.1:{port}")
DAY = 86_400_000
VECTOR = pa.list_(pa.float32(), 3)
SAMPLES = [
    (pa.null(), None),
    (pa.bool_(), True),
    *((pa.type_for_alias(f"int{bits}"), -(2 ** (bits - 1))) for bits in (8, 16, 32, 64)),
    *((pa.type_for_alias(f"uint{bits}"), 2**bits - 1) for bits in (8, 16, 32, 64)),
    *((kind, 1.5) for kind in (pa.float16(), pa.float32(), pa.float64())),
    *((kind(7, 2), decimal.Decimal("-12.34")) for kind in (pa.decimal32, pa.decimal64, pa.decimal128, pa.decimal256)),
    (pa.decimal256(60, 2), decimal.Decimal("9" * 58 + ".99")),
    (pa.date32(), -3),
    (pa.date64(), -3 * DAY),
    *((kind, 61_000) for kind in (pa.time32("s"), pa.time32("ms"), pa.time64("us"), pa.time64("ns"))),
    *((pa.timestamp(unit, zone), -61_000) for unit in ("s", "ms", "us", "ns") for zone in (None, "Europe/Berlin")),
    *((pa.duration(unit), -61_000) for unit in ("s", "ms", "us", "ns")),
    (pa.string(), "é"),
    (pa.binary(), b"\0\xff"),
    (pa.binary(2), b"\0\xff"),
    (VECTOR, [1, None, 3]),
    (pa.list_(pa.field("item", pa.float32(), False), 2), [1, 2]),
    (pa.list_(pa.int8(), 0), []),
    (pa.list_(VECTOR, 2), [[1, 2, 3], None]),
    (pa.struct([("v", pa.list_(VECTOR))]), {"v": [None, [1, 2, 3]]}),
    (pa.map_(pa.string(), VECTOR), [("k", [1, 2, 3]), ("l", None)]),
    (pa.map_(pa.timestamp("s"), pa.int8(), keys_sorted=True), [(1, 2)]),
]
# What pyarrow gets from the Parquet files that it writes itself, too.
IN_PARQUET = {"timestamp[s": "timestamp[ms", "time32[s]": "time32[ms]", "date64[ms]": "date32[day]"}


def run(*arguments):
    return subprocess.run([millrace, *arguments], cwd=folder, capture_output=True, text=True)


def succeed(*arguments):
    done = run(*arguments)
    assert done.returncode == 0, f"{arguments}: {done.stderr}"


def save(name, columns):
    table = pa.table({"step": [0, 1, 2], **columns})
    with pa.ipc.new_file(f"{folder}/{name}.arrow", table.schema) as writer:
        writer.write_table(table)


def read(name):
    path = f"{folder}/{name}"
    table = pa.parquet.read_table(path) if name.endswith("parquet") else pa.ipc.open_file(path).read_all()
    table.validate(full=True)
    return table


def keep(table):
    writer, _ = hub.do_put(pa.flight.FlightDescriptor.for_path("table", "kept"), table.schema)
    writer.write_table(table)
    writer.close()


def leaves(kind):
    if kind.num_fields == 0:
        return [f"decimal({kind.precision}, {kind.scale})" if pa.types.is_decimal(kind) else str(kind)]
    return [leaf for i in range(kind.num_fields) for leaf in leaves(kind.field(i).type)]


def compare(name, columns, flat):
    table = read(name)
    for key, column in columns.items():
        found, values, kinds = table[f"/types:{key}"], column.to_pylist(), leaves(column.type)
        if not flat and not pa.types.is_list(column.type):
            values = [None if value is None else [value] for value in values]
        for own, stored in IN_PARQUET.items() if name.endswith("parquet") else ():
            kinds = [kind.replace(own, stored) for kind in kinds]
        assert leaves(found.type) == kinds, f"{name}: {key} is {found.type}"
        assert found.to_pylist() == values, f"{name}: {key} has {found.to_pylist()}"


columns = {"whole": pa.array([[1, 2, 3]] * 3, VECTOR)}
for number, (kind, value) in enumerate(SAMPLES):
    if value is not None:
        columns[f"gap_{number}"] = pa.array([value, None, value], kind)
    columns[f"instances_{number}"] = pa.array([[value, None], None, []], pa.list_(kind))
    columns[f"field_{number}"] = pa.array([{"f": value}, None, {"f": None}], pa.struct([("f", kind)]))
columns["hidden_gap"] = pa.array([{"f": [1, 2, 3]}, None, {"f": [4, 5, 6]}], pa.struct([pa.field("f", VECTOR, False)]))
save("types", columns)

for flat in ["--flat"], []:
    for name in "out.arrow", "out.parquet":
        succeed("query", "types.arrow", "--index", "step", *flat, "-o", name)
        compare(name, columns, flat)
    # pandas has no form for lists of these types, wherever they come from.
    usable = [field.name for field in read("out.arrow").schema if not re.search("list.*(decimal32|decimal64|fixed_size_binary)", str(field.type))]
    assert pd.read_parquet(f"{folder}/out.parquet", columns=usable).shape == (3, len(usable))
    assert "fixed_size_list" in str(read("out.parquet")["/types:whole"].type)
    # Millrace itself gets the very types back that Parquet has no form for.
    succeed("query", "out.parquet", "--index", "step", *flat, "-o", "back.arrow")
    for first, second in zip(read("out.arrow"), read("back.arrow"), strict=True):
        assert first.type == second.type and first.to_pylist() == second.to_pylist(), f"{first.type}: {second.type}"

tags, numbers, texts = pa.array([0, 1, 0], pa.int8()), pa.array([1, 2, 3]), pa.array(["a", None, "c"])
only_arrow = {
    "interval": pa.array([(1, 2, 3), None, (4, 5, 6)], pa.month_day_nano_interval()),
    "sparse": pa.UnionArray.from_sparse(tags, [numbers, texts]),
    "dense": pa.UnionArray.from_dense(tags, pa.array([0, 0, 1], pa.int32()), [numbers, texts]),
    "no_fields": pa.array([{}, None, {}], pa.struct([])),
    "no_bytes": pa.array([b"", None, b""], pa.binary(0)),
    "hundreds": pa.array([decimal.Decimal("1E+2"), None, None], pa.decimal128(5, -2)),
}
beyond = {
    "far_off": pa.array([2**62, None, 0], pa.timestamp("s")),
    "noon": pa.array([DAY // 2, None, 0]).view(pa.date64()),
}
save("types", only_arrow | beyond)
succeed("query", "types.arrow", "--index", "step", "--flat", "--select", ",".join(f"/types:{key}" for key in only_arrow), "-o", "out.arrow")
compare("out.arrow", only_arrow, True)
for key in only_arrow | beyond:
    refused = run("query", "types.arrow", "--index", "step", "--select", f"/types:{key}", "-o", "out.parquet")
    assert refused.returncode == 1 and f"column '/types:{key}'" in refused.stderr, f"{key}: {refused.stderr}"

# A hub keeps a table as it was sent, so these types reach the writers too.
words = pa.array(["a", None, "b" * 9_000_000] * 3)
packed = pa.table({
    "plain": pa.array([[1, 2, 3], None, [4, 5, 6]] * 3, VECTOR),
    "dictionary": words.dictionary_encode(),
    "in_struct": pa.StructArray.from_arrays([pa.array(["x", "y", None] * 3).dictionary_encode()], ["f"]),
    "runs": pa.compute.run_end_encode(pa.array([1, 1, None] * 3)),
    **{str(kind): pa.array(["a", None, "longer than a view"] * 3, kind) for kind in (pa.large_string(), pa.string_view(), pa.large_binary(), pa.binary_view())},
    **{kind.__name__: pa.array([[1, None], None, []] * 3, kind(pa.int8())) for kind in (pa.large_list, pa.list_view, pa.large_list_view)},
})
keep(packed)
for name in "out.arrow", "out.parquet":
    succeed("query", URL, "--table", "kept", "-o", name)
    assert read(name).to_pydict() == packed.to_pydict(), name

twice = pa.StructArray.from_arrays([numbers, numbers], ["f", "f"])
for table in pa.table([numbers, numbers], ["f", "f"]), pa.table({"s": twice}):
    keep(table)
    refused = run("query", URL, "--table", "kept", "-o", "out.parquet")
    assert refused.returncode == 1 and "called 'f'" in refused.stderr, refused.stderr
refused = run("query", "types.arrow", "--static", "--contents", "/nothing", "-o", "out.parquet")
assert refused.returncode == 1 and "no columns" in refused.stderr, refused.stderr
print("ok")
