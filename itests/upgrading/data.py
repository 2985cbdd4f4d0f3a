"""A data directory that 0.1.0's hub wrote, up to a kill, gives the same cells in this release."""

import json
import os

import pyarrow as pa
from pyarrow import flight

import samples
from releases import Broken, stop

FIXTURES = "archetypes", "clears", "static-overwrites", "tensors", "unusual-paths", "blueprint-mid-stream"
TABLE = pa.table({"robot": ["r1", "r2", None], "offset": [0.25, None, -1.5]})


def put_table(hub, name):
    with flight.connect(hub.flight) as client:
        writer, _ = client.do_put(flight.FlightDescriptor.for_path("table", name), TABLE.schema)
        with writer:
            writer.write_table(TABLE)


def get_table(hub, name):
    with flight.connect(hub.flight) as client:
        return client.do_get(flight.Ticket(json.dumps({"table": name}))).read_all()


def stores(listing):
    return sorted((store["kind"], store["application_id"], store["recording_id"]) for store in listing["stores"])


def write_directory(old, folder):
    """Fill a hub, restart it, drop a recording and a table, send more, and kill it. Return the files that it should still have."""
    data = folder / "data"
    samples.recording(folder / "long.rrd", "long", frames=20_000)
    first = [folder / "long.rrd", folder / "part-0.rrd", *(old.source / f"itests/fixtures/{name}.rrd" for name in FIXTURES)]
    last = [folder / "part-1.rrd", folder / "drive.rrd"]
    with old.hub(data, "--segment-size", "1MB") as hub:
        old("send", folder / "a.rrd", *first, "--to", hub.url)
        put_table(hub, "calibration")
        put_table(hub, "dropped")
        stop(hub)
    with old.hub(data, "--segment-size", "1MB") as hub:
        old("send", last[0], "--to", hub.url)
        old("drop", hub.url, "--table", "dropped", "--data-dir", data)
        old("drop", hub.url, "my_robot/a", "--data-dir", data)
        old("send", last[1], "--to", hub.url)
    if json.loads((data / "manifest.json").read_text())["format"] != 1:
        raise Broken("0.1.0 did not write format 1")
    return first + last


def check(trial):
    old, new = trial.old, trial.new
    folder = trial.folder("data")
    data = folder / "data"
    sent = write_directory(old, folder)
    # The expected answers are 0.1.0's, from the files that were sent, so that they owe nothing to the journal.
    contents = old.json("stats", *sent)
    queries = [("--recording", f"{store['application_id']}/{store['recording_id']}", "--contents", "/** + /__properties/**", *index)
               for store in contents["stores"] if store["kind"] == "recording"
               for index in [("--static",), *(("--index", line["name"], "--all-rows") for line in store["timelines"][:1])]]
    expected = {query: old.rows(*sent, *query) for query in queries}

    def compare_cells(where, source):
        for query, rows in expected.items():
            trial.same(f"{where}: query {' '.join(query)}", rows, new.rows(source, *query))

    def compare_hub(where, hub, added=()):
        trial.same(f"{where}: the stores", sorted([*stores(contents), *added]), stores(new.json("list", hub.url)))
        trial.same(f"{where}: the table", TABLE.to_pylist(), get_table(hub, "calibration").to_pylist())
        trial.same(f"{where}: the dropped table", False, "dropped" in get_table(hub, "catalog")["name"].to_pylist())
        compare_cells(where, hub.url)

    def files():
        return {file.name: file.read_bytes() for file in data.rglob("*") if file.is_file()}

    before = files()
    compare_cells("the directory without a hub", data)
    trial.same("reading leaves the directory unchanged", True, before == files())
    with new.hub(data) as hub:
        compare_hub("the first start", hub)
        new("send", folder / "b.rrd", "--to", hub.url)
    with new.hub(data) as hub:
        compare_hub("after more data and another kill", hub, [("recording", "my_robot", "b")])
        new("drop", hub.url, "my_robot/b", env={**os.environ, "MILLRACE_TOKEN": before["admin-token"].decode().strip()})
        stop(hub)
    new("verify", data)
    try:
        old("stats", data)
    except Broken:
        trial.upgrade_step("0.1.0 cannot open the directory after this release's hub has", "format 2")
    cells = sum(cell is not None for rows in expected.values() for row in rows for cell in row.values())
    if not cells:
        raise Broken("there were no cells to compare")
    segments = sum(name.startswith("segment-") for name in before)
    return f"{len(contents['stores'])} stores in {segments} segments; {cells:,} cells from {len(queries)} queries, compared at three stages"
