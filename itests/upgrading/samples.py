"""Writes the files that the old manual's examples name, with Rerun's SDK and pyarrow."""

import gzip
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import rerun as rr

NOON = np.datetime64("2025-06-01T12:00:00", "ns")


def recording(file, name, first=0, frames=2000):
    """Write a run at 50 frames a second, with static data. The arm's angle rises from 0 to 199, again and again."""
    with rr.RecordingStream("my_robot", recording_id=name) as stream:
        stream.save(file)
        stream.log("/arm/angle", rr.SeriesLines(names="elbow"), static=True)
        for start in range(first, first + frames, 250):
            frame = np.arange(start, start + 250)
            times = [rr.TimeColumn("frame", sequence=frame), rr.TimeColumn("sim_time", duration=frame / 50),
                     rr.TimeColumn("log_time", timestamp=NOON + frame * np.timedelta64(20, "ms"))]
            stream.send_columns("/arm/angle", times, rr.Scalars.columns(scalars=frame % 200.0))
            for entity in "/world/car", "/world/tree":
                stream.send_columns(entity, times, rr.Points3D.columns(positions=np.stack([frame, -frame, frame / 4], axis=1)))
        stream.disconnect()


def write(folder):
    (folder / "runs").mkdir(parents=True)
    recording(folder / "drive.rrd", "run-17")
    recording(folder / "a.rrd", "a", frames=500)
    recording(folder / "b.rrd", "b", frames=500)
    for part in range(2):
        recording(folder / f"part-{part}.rrd", "parts", first=500 * part, frames=500)
    for name in "a.rrd", "b.rrd":
        shutil.copy(folder / name, folder / "runs")
    (folder / "drive.rrd.gz").write_bytes(gzip.compress((folder / "drive.rrd").read_bytes()))
    (folder / "sensors.csv").write_text("time,speed,state\n" + "".join(f"{i / 10},{i * 1.5},s{i % 3}\n" for i in range(100)))
    steps = np.arange(100)
    pyarrow.parquet.write_table(pa.table({"t": steps * 10, "x": steps / 2, "y": steps / 4, "z": -steps / 8}), folder / "poses.parquet")
