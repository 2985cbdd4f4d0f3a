"""Use a hub through pyarrow.flight and Rerun's table calls. usage: flight_client.py PORT put|recovered"""

import json
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import rerun as rr
from pyarrow import flight

port, phase = sys.argv[1:]
client = flight.connect(f"grpc://127.0.0.1:{port}")
KEPT = pa.table({"site": pa.array(["a", "b", "a"]).dictionary_encode(), "": [1, None, 3]}, metadata={"owner": "me"})


def put(kind, name, table, rows=None, codec=None, **options):
    if options:
        table = table.replace_schema_metadata({f"millrace:{key}": value for key, value in options.items()})
    call = flight.FlightCallOptions(write_options=pa.ipc.IpcWriteOptions(compression=codec))
    writer, replies = client.do_put(flight.FlightDescriptor.for_path(kind, name), table.schema, call)
    with writer:
        writer.write_table(table, max_chunksize=rows)
        writer.done_writing()
        reply = replies.read()
    return json.loads(reply.to_pybytes())


def start(**ticket):
    return client.do_get(flight.Ticket(json.dumps(ticket)))


def get(**ticket):
    return start(**ticket).read_all()


def fails(text, action, *arguments, **options):
    try:
        action(*arguments, **options)
    except pa.ArrowException as error:
        assert text in str(error), error
    else:
        raise AssertionError(f"no error with: {text}")


def send():
    manual = (Path(__file__).parents[2] / "docs/dataframes.md").read_text()
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1].replace("9876", port), {})

    big = pa.table({"t": np.arange(300_000), "v": np.arange(300_000) / 2})
    reply = put("dataframe", "app/big", big, 50_000, index="t:ms", scalars="true")
    assert reply == {"name": "app/big", "rows": 300_000, "skipped_rows": 0, "durable": True, "notes": []}, reply
    for _ in range(20):
        reader = start(recording="big", index="t")
        assert reader.read_chunk().data.num_rows < 300_000
        reader.cancel()

    put("dataframe", "drift", pa.table({"t": [1, 1], "v": [1.0, 2.0]}), index="t")
    put("dataframe", "drift", pa.table({"t": [3], "v": [3]}), index="t")
    assert "collapsed" in json.loads(list(start(recording="drift", index="t"))[-1].app_metadata.to_pybytes())["notes"][0]
    put("dataframe", "again", get(recording="drift", index="t"))
    assert get(recording="again", index="t").equals(get(recording="drift", index="t"))
    fails("recording's is a sequence", put, "dataframe", "drift", pa.table({"t": [0.5], "v": [3]}), index="t")
    for _ in range(2):
        put("dataframe", "numbered", pa.table({"p": [[1, 2, 3]]}), map="p=/r:Points3D:positions")
    assert get(recording="numbered", index="row_index", flat=True).column(1).to_pylist() == [[1, 2, 3]] * 2
    put("table", "categories", pa.table({"c": pa.array([f"c{i % 10_000}" for i in range(100_000)]).dictionary_encode()}), 200)
    assert get(table="categories")["c"][-1].as_py() == "c9999"

    for codec in ["lz4", "zstd"]:
        put("dataframe", codec, big, 100_000, codec, index="t")
        assert get(recording=codec, index="t", flat=True).column(1).equals(big["v"])
        fails("unpacked size", put, "dataframe", "huge", pa.table({"v": np.zeros(2_500_000)}), None, codec)

    holes = pa.table({"t": [1, None], "v": [1, 2]})
    fails("row 2: column 't' has no time", put, "dataframe", "holes", holes, index="t")
    assert put("dataframe", "holes", holes, index="t", skip_null_times="true")["skipped_rows"] == 1
    fails("unknown key 'millrace:indx'", put, "dataframe", "holes", holes, indx="t")
    fails("the kinds are", put, "frames", "holes", holes)
    fails("no chunks", put, "chunks", "holes", holes)
    fails("max_chunksize", put, "dataframe", "huge", pa.table({"v": np.zeros(2_500_000)}))
    fails("an eighth of ‹memory-limit›", put, "table", "huge", pa.table({"v": np.zeros(2_500_000)}), 100_000)
    fails("hub's own", put, "table", "catalog", holes)
    fails("unknown key 'idx'", get, recording="big", idx="t")
    fails("the timelines are: t", get, recording="big", index="frame")
    fails("choose one", get, index="t")
    fails("unknown table 'huge'", get, table="huge")

    with tempfile.TemporaryDirectory() as folder:
        with rr.RecordingStream("app", recording_id="chunked") as stream:
            stream.save(f"{folder}/one.rrd")
            stream.set_time("frame", sequence=7)
            stream.log("arm", rr.Scalars(0.5))
        chunks = rr.recording.load_recording(f"{folder}/one.rrd").chunks()
        batch = next(chunk for chunk in chunks if chunk.entity_path == "/arm").to_record_batch()
    for _ in range(2):
        put("chunks", "chunked", pa.table(batch))

    put("table", "../sites", holes)
    assert put("table", "../sites", KEPT, 2, "zstd")["rows"] == 3
    rr.experimental.ViewerClient(f"rerun+http://127.0.0.1:{port}/proxy").send_table("from rerun", holes.to_batches()[0])


def check():
    big = get(recording="big", index="t", flat=True, **{"from": "1s"})
    assert big["/big/v:Scalars:scalars"].to_pylist() == [i / 2 for i in range(1000, 300_000)]
    assert get(recording="big", index="t", at=[0.002]).column(1).to_pylist() == [[1.0]]
    assert get(recording="chunked", index="frame", all_rows=True)["/arm:Scalars:scalars"].to_pylist() == [[0.5]]
    kept = get(table="../sites")
    assert kept.schema.equals(KEPT.schema, check_metadata=True) and kept.to_pylist() == KEPT.to_pylist()
    assert get(table="from rerun").to_pydict() == {"t": [1, None], "v": [1, 2]}
    assert get(table="scalar-stats", options={"contents": "/big/**"})["count"].to_pylist() == [300_000]

    catalog = {(row["kind"], row["name"]): row for row in get(table="catalog").to_pylist()}
    assert catalog["recording", "app/big"]["rows"] == 300_000 and catalog["recording", "app/big"]["timelines"] == ["t"]
    assert catalog["table", "../sites"]["rows"] == 3 and ("subscriber", "scalar-stats") in catalog
    flights = {tuple(part.decode() for part in info.descriptor.path): info for info in client.list_flights()}
    assert {("dataframe", "app/big"), ("table", "../sites"), ("table", "scalar-stats")} <= flights.keys(), flights
    for info in flights.values():
        assert client.do_get(info.endpoints[0].ticket).read_all().schema.names == info.schema.names
    command = flight.FlightDescriptor.for_command(json.dumps({"table": "../sites"}))
    assert client.get_flight_info(command).total_records == 3
    assert client.get_schema(command).schema.equals(KEPT.schema, check_metadata=True)
    try:
        client.get_flight_info(flight.FlightDescriptor.for_path("dataframe", "missing"))
    except KeyError as not_found:
        assert "unknown recording" in str(not_found), not_found
    else:
        raise AssertionError("an unknown flight was described")

    class Anonymous(flight.ClientAuthHandler):
        def authenticate(self, outgoing, incoming):
            outgoing.write(b"anyone")
            self.token = incoming.read()

        def get_token(self):
            return self.token

    client.authenticate(Anonymous())
    assert [action.type for action in client.list_actions()] == ["status", "drop", "drop_table"]
    assert "memory" in json.loads(next(client.do_action("status")).body.to_pybytes())


if phase == "put":
    send()
check()
print("ok")
