"""Log to a hub with the real SDK, and to a file at the same time: the safe pattern of docs/hub.md.

usage: live_client.py URL FILE RECORDING FRAMES

After every hundred frames it flushes, prints their number and waits for a line on standard input.
"""

import sys

import numpy as np
import rerun as rr

url, path, recording, frames = sys.argv[1:]
rr.init("live", recording_id=recording)
rr.set_sinks(rr.GrpcSink(url), rr.FileSink(path))

rr.log("arm", rr.SeriesLines(names="angle"), static=True)
for frame in range(int(frames)):
    rr.set_time("frame", sequence=frame)
    rr.log("arm", rr.Scalars(np.sin(frame / 10)))
    rr.log(f"points/{frame % 3}", rr.Points3D([[frame, 1, 2], [3, 4, frame]], radii=0.5))
    if frame % 50 == 0:
        rr.log("camera", rr.Image(np.full((120, 160, 3), frame % 256, np.uint8)))
        rr.log("notes", rr.TextLog(f"frame {frame}"))
    if frame % 100 == 99:
        try:
            rr.get_global_data_recording().flush()
        except RuntimeError as gone:  # the hub; the file goes on
            print(gone, file=sys.stderr)
        print(frame + 1, flush=True)
        sys.stdin.readline()
