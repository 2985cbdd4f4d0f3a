"""Writes recordings with Rerun's SDK, each with properties and five entities of 5,000 rows. usage: runs.py FOLDER COUNT"""

import sys
from pathlib import Path

import numpy as np
import rerun as rr

folder, count = Path(sys.argv[1]), int(sys.argv[2])
steps = np.arange(5000)
for run in range(count):
    file = folder / f"{run // 1000}" / f"run-{run:05}.rrd"
    if file.exists():
        continue
    file.parent.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(run)
    with rr.RecordingStream("fleet", recording_id=file.stem) as recording:
        recording.save(file)
        recording.send_property("robot", rr.AnyValues(name=f"r{run % 4}"))
        clock = np.datetime64("2025-06-01T12:00") + np.timedelta64(run, "h") + steps * np.timedelta64(10, "ms")
        for entity in "motor/temp", "motor/speed", "motor/current", "battery/level", "battery/temp":
            recording.send_columns(
                entity,
                indexes=[rr.TimeColumn("frame", sequence=steps), rr.TimeColumn("time", timestamp=clock)],
                columns=rr.Scalars.columns(scalars=random.normal(60, 5, 5000)),
            )
        recording.disconnect()
