"""Check that `millrace convert` keeps the values that pyarrow reads from some tables.

usage: same_values.py MILLRACE TABLE...

Each Arrow or Parquet file is converted, verified by Rerun, and read back by Rerun. Prints a line per file,
and exits 1 if any differs. A file that Millrace refuses by column is listed, and is no failure.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet
import rerun as rr


def read(path):
    if path.suffix == ".parquet":
        return pa.parquet.read_table(path)
    return (pa.ipc.open_file if path.read_bytes()[:6] == b"ARROW1" else pa.ipc.open_stream)(path).read_all()


def plain(value):
    """What a scalar holds, whatever its encoding. Times stay numbers, since Python's cannot hold them all."""
    if not value.is_valid:
        return None
    kind = value.type
    if pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind) or pa.types.is_union(kind):
        return plain(value.value)
    if pa.types.is_struct(kind):
        return [plain(value[i]) for i in range(kind.num_fields)]
    if pa.types.is_nested(kind):
        return [plain(item) for item in value.values]
    if pa.types.is_temporal(kind) and not pa.types.is_interval(kind):
        return value.value
    return repr(value.as_py())


def expected(table):
    for field, column in zip(table.schema, table.columns):
        kind = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
        is_list = any(test(kind) for test in (pa.types.is_list, pa.types.is_large_list, pa.types.is_list_view))
        values = (plain(value) for value in column)
        cells = {row: value if is_list else [value] for row, value in enumerate(values) if value is not None}
        if cells:
            yield field.name, cells


def stored(path):
    columns = {}
    for recording in rr.recording.load_archive(path).all_recordings():
        for chunk in recording.chunks():
            batch = chunk.to_record_batch()
            for field, column in zip(batch.schema, batch.columns):
                if field.metadata[b"rerun:kind"] == b"data":
                    for row, cell in zip(batch["row_index"].to_pylist(), column):
                        # A union has no nulls of its own, so its null is a cell of one null.
                        if cell.is_valid and not (pa.types.is_union(field.type.value_type) and plain(cell) == [None]):
                            columns.setdefault(field.metadata[b"rerun:component"].decode(), {})[row] = plain(cell)
    return columns


def compare(millrace, source, out):
    run = subprocess.run([millrace, "convert", source, "-o", out], capture_output=True, text=True)
    if run.returncode:
        return "column '" in run.stderr, "refused: " + run.stderr.strip()
    subprocess.run([Path(sys.executable).with_name("rerun"), "rrd", "verify", out], check=True, capture_output=True)
    found = stored(out)
    count = 0
    for name, cells in expected(read(source)):
        # Repeated and empty names are made distinct.
        names = [key for key in found if key.startswith(name.strip() or "column_") and found[key] == cells]
        if not names:
            return False, f"column '{name}' differs: {str(cells)[:200]}, found {str(found.get(name))[:200]}"
        del found[min(names, key=len)]
        count += len(cells)
    return not found, f"unexpected columns {list(found)}" if found else f"same: {count} cells"


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        for table in map(Path, sys.argv[2:]):
            sound, text = compare(sys.argv[1], table, f"{folder}/out.rrd")
            passed &= sound
            print(f"{table.name}: {text}")
    sys.exit(not passed)
