"""Writes 1,000 recordings with Rerun's SDK: five joints over 5,000 frames, in chunks of 500."""

import sys
from pathlib import Path

import numpy as np
import rerun as rr

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
random = np.random.default_rng(1)
for robot in range(1000):
    with rr.RecordingStream("fleet", recording_id=f"robot-{robot:04}") as recording:
        recording.save(folder / f"robot-{robot:04}.rrd")
        for start in range(0, 5000, 500):
            for joint in range(5):
                recording.send_columns(
                    f"/arm/joint{joint}",
                    indexes=[rr.TimeColumn("frame", sequence=np.arange(start, start + 500))],
                    columns=rr.Scalars.columns(scalars=random.normal(joint, 1, 500)),
                )
        recording.disconnect()
