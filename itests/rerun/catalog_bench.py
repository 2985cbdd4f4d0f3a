"""Time the hub's catalog beside `rerun server`, on one folder of 5 GB. usage: catalog_bench.py MILLRACE FOLDER

The folder is written first if it is empty. It has a recording of 2 GB, three of 1 GB or so, and two of 100,000 small chunks each.
"""

import re
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import rerun as rr

import catalog_check

MILLRACE, FOLDER = sys.argv[1], Path(sys.argv[2])
RERUN = Path(sys.executable).with_name("rerun")


def write():
    random = np.random.default_rng(1)
    for name, frames in ("large", 2170), ("camera-1", 1000), ("camera-2", 1000), ("camera-3", 1000):
        with rr.RecordingStream("bench", recording_id=name) as rec:
            rec.save(FOLDER / f"{name}.rrd")
            for frame in range(frames):
                rec.set_time("frame", sequence=frame)
                rec.log("camera", rr.Image(np.frombuffer(random.bytes(480 * 640 * 3), np.uint8).reshape(480, 640, 3)))
    for name in "small-1", "small-2":
        with rr.RecordingStream("bench", recording_id=name, batcher_config=rr.ChunkBatcherConfig.ALWAYS()) as rec:
            rec.save(FOLDER / f"{name}.rrd")
            for step in range(100_000):
                rec.set_time("frame", sequence=step // 100)
                rec.log(f"sensor/{step % 100}", rr.Scalars(random.random()))


def peak(process):
    """With its children, since Rerun's launcher is one process and its server another."""
    children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1000 + sum(map(peak, children))


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def first_chunks(url, folder):
    """`rerun download` asks for the manifest and then fetches, as the viewer does. It shows progress when chunks arrive."""
    with subprocess.Popen([RERUN, "download", "-o", folder, url], stderr=subprocess.STDOUT, stdout=subprocess.PIPE) as client:
        seen, times = b"", []
        for sign in b"Downloading", b"%":
            while sign not in seen:
                more = client.stdout.read1()
                assert more, seen
                seen += more
            times.append(time.perf_counter())
        start, first = times[0], times[1] - times[0]
        assert b"ERROR" not in seen + client.stdout.read()
    return first, time.perf_counter() - start


def measure(name, command):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    start = time.perf_counter()
    with tempfile.TemporaryDirectory(dir=FOLDER.parent) as scratch, subprocess.Popen(command(str(port), scratch), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while socket.socket().connect_ex(("127.0.0.1", port)):
                assert server.poll() is None
                time.sleep(0.02)
            dataset = catalog_check.connect(f"rerun+http://127.0.0.1:{port}", None).get_dataset("bench")
            assert len(dataset.segment_ids()) == 6
            print(f"{name}: listed after {time.perf_counter() - start:.2f} s, with {peak(server.pid):,.0f} MB", flush=True)
            for segment in "large", "small-1":
                runs = [first_chunks(dataset.segment_url(segment), scratch) for _ in range(3)]
                size = Path(scratch, f"{segment}.rrd").stat().st_size
                print(f"  {segment}: first chunks after {runs[0][0]:.2f} s, then {median(run[0] for run in runs[1:]):.2f} s;"
                      f" all {size / 1e6:,.0f} MB in {median(run[1] for run in runs):.2f} s", flush=True)
            print(f"  Python's download of camera-1: {median(timed(lambda: dataset.download_segment('camera-1')) for _ in range(3)):.2f} s; peak {peak(server.pid):,.0f} MB", flush=True)
        finally:
            subprocess.run(["pkill", "-P", str(server.pid)])
            server.terminate()


FOLDER.mkdir(parents=True, exist_ok=True)
if not any(FOLDER.iterdir()):
    write()
subprocess.run([MILLRACE, "plugins"], check=True, stdout=subprocess.DEVNULL)  # the first start makes an archive of classes
measure("Millrace", lambda port, scratch: [MILLRACE, "serve", "--port", port, "--no-console", "--data-dir", f"{scratch}/data", "--memory-limit", "256MB", "--catalog", FOLDER])
measure("rerun server", lambda port, scratch: [RERUN, "server", "--host", "127.0.0.1", "-p", port, "-d", f"bench={FOLDER}"])
