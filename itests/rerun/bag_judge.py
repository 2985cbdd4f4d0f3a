"""Compare every cell of a recording that Millrace made of a bag with an independent reading. It prints the differences.

usage: bag_judge.py rerun THEIRS.rrd OURS.rrd     against the result of `rerun mcap convert`, or any other recording
       bag_judge.py rosbags BAG OURS.rrd          against the rosbags library, for an import with structs=true
"""

import dataclasses
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import rerun as rr
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from same_rows import DESCRIPTOR


def cells(path):
    """By entity, descriptor and type, the sorted times and values. Row ids are each converter's own."""
    found = defaultdict(list)
    for chunk in rr.recording.load_recording(path).chunks():
        batch = chunk.to_record_batch()
        times = {field.name: batch[field.name].cast("int64").to_pylist() for field in batch.schema if field.metadata[b"rerun:kind"] == b"index"}
        for field, array in zip(batch.schema, batch.columns):
            if field.metadata[b"rerun:kind"] == b"data":
                key = (chunk.entity_path, *(field.metadata.get(name, b"").decode() for name in DESCRIPTOR), str(field.type))
                found[key] += [({name: times[name][row] for name in sorted(times)}, value) for row, value in enumerate(array.to_pylist()) if value is not None]
    return found


def plain(value):
    """A message as Arrow shows a struct. Constants are fields of the library's classes, and have capitals and a default."""
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)
                if field.default is dataclasses.MISSING and field.name != "structure_needs_at_least_one_member"}
    return value.tolist() if isinstance(value, np.ndarray) else [plain(item) for item in value] if isinstance(value, list) else value


def compare(expected, actual):
    for key in sorted(expected.keys() | actual.keys()):
        want, got = (sorted(map(repr, side.get(key, []))) for side in (expected, actual))
        if want != got:
            first = next(((a[:400], b[:400]) for a, b in zip(want, got) if a != b), "")
            print(*key[:2], "is extra" if not want else "is missing" if not got else f"differs: {len(want)} and {len(got)} cells {first}")
    print(sum(map(len, expected.values())), "cells compared")


if __name__ == "__main__":
    judge, source, ours = sys.argv[1:]
    if judge == "rerun":
        compare(cells(source), cells(ours))
    else:
        messages, structs = defaultdict(list), defaultdict(list)
        with AnyReader([Path(source)], default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as bag:
            for connection, time, data in bag.messages():
                messages["/" + connection.topic.lstrip("/"), "message"].append((time, plain(bag.deserialize(data, connection.msgtype))))
        for key, rows in cells(ours).items():
            if key[1].endswith(":message"):
                structs[key[0], "message"] += [(times["message_log_time"], value[0]) for times, value in rows]
        compare(messages, structs)
