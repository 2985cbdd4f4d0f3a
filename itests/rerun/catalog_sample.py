"""Writes three runs, of which the first has a blueprint, and checks a hub's catalog for them.

usage: catalog_sample.py write FOLDER | write_many FILE | check URL FOLDER RUN...
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import rerun as rr
import rerun.blueprint as rrb
from pyarrow import flight

import catalog_check


def write(folder):
    random = np.random.default_rng(1)
    for name, frames in ("old", 10), ("half", 130), ("new run", 3):
        with rr.RecordingStream("my fleet", recording_id=name) as rec:
            rec.save(Path(folder, f"{name}.rrd"))
            rec.send_property("robot", rr.AnyValues(name="r2"))
            for frame in range(frames):
                rec.set_time("frame", sequence=frame)
                rec.log("camera", rr.Image(random.integers(0, 255, (300, 400, 3), np.uint8)))
                rec.log("speed", rr.Scalars(frame / 2))
    rrb.Blueprint(rrb.TimeSeriesView(origin="speed")).save("my fleet", Path(folder, "layout.rbl"))


def write_many(file):
    """Rerun's client asks for these in more calls at once than a small hub takes."""
    with rr.RecordingStream("my fleet", recording_id="many", batcher_config=rr.ChunkBatcherConfig.ALWAYS()) as rec:
        rec.save(file)
        for frame in range(8000):
            rec.set_time("frame", sequence=frame)
            rec.log("speed", rr.Scalars(frame))


def check(url, folder, *runs):
    """Python's route and the viewer's must both give the cells of the source."""
    port = flight.connect(url.replace("rerun+http", "grpc"))
    writer, _ = port.do_put(flight.FlightDescriptor.for_path("table", "limits"), pa.schema([("most", pa.int64())]))
    writer.close()
    client = catalog_check.connect(url, None)
    dataset = client.get_dataset("my fleet")
    print(sorted(dataset.segment_ids()), [table.name for table in client.tables()], dataset.default_blueprint() is not None, dataset.id)
    for run in runs:
        source = catalog_check.columns(rr.recording.load_recording(Path(folder, f"{run}.rrd")))
        downloads = Path(folder, "downloads", str(len(list(Path(folder).glob("downloads/*")))))
        subprocess.run([Path(sys.executable).with_name("rerun"), "download", "-o", downloads, dataset.segment_url(run)], check=True, capture_output=True)
        for got in dataset.download_segment(run), rr.recording.load_recording(next(downloads.rglob("*.rrd"))):
            print(run, list(catalog_check.differences(source, catalog_check.columns(got))))
    try:
        client.create_dataset("another")
    except Exception as refusal:
        print("refused" if "millrace send" in str(refusal) else refusal)


{"write": write, "write_many": write_many, "check": check}[sys.argv[1]](*sys.argv[2:])
