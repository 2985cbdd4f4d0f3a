"""Time scalar log calls of Rerun's Python SDK into a file, batched and not."""

import os
import tempfile
import time

import numpy as np
import rerun as rr

CALLS = 100_000
for name, config in ("batched", rr.ChunkBatcherConfig.DEFAULT()), ("unbatched", rr.ChunkBatcherConfig.ALWAYS()):
    with tempfile.TemporaryDirectory() as folder:
        nanos = []
        start = time.perf_counter()
        with rr.RecordingStream("bench", batcher_config=config) as rec:
            rec.save(f"{folder}/out.rrd")
            for frame in range(CALLS):
                before = time.perf_counter_ns()
                rec.set_time("frame", sequence=frame)
                rec.log("arm/angle", rr.Scalars(frame * 0.001))
                nanos.append(time.perf_counter_ns() - before)
        rate = CALLS / (time.perf_counter() - start)
        size = os.path.getsize(f"{folder}/out.rrd") / CALLS
        print(f"Python, {name}: {rate:,.0f} calls a second, 99th percentile {np.percentile(nanos, 99) / 1000:.0f} us,"
              f" {size:.0f} bytes a call")
