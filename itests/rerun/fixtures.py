"""Write the small test recordings with the real Rerun SDK.

usage: fixtures.py OUT_DIR

The committed copies are in itests/fixtures. Row ids and log_time differ from run to run.
"""

import datetime
import decimal
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import rerun as rr
import rerun.blueprint as rrb
from rerun import ChunkBatcherConfig

WORDS = ["short", None, "a string that does not fit in a view", "żółć"]
LISTS = [[1, None], None, [], [4, 5, 6]]


def archetypes(rec):
    rec.send_recording_name("all archetypes")
    rec.log("gone", rr.Clear(recursive=True), static=True)
    rec.log("notes", rr.TextDocument("# Title", media_type="text/markdown"), static=True)
    rec.log("plot", rr.SeriesLines(colors=[1, 2, 3], widths=2, names="sine", visible_series=True,
                                   aggregation_policy="Max", interpolation_mode="StepAfter"), static=True)
    rec.log("/", rr.AnnotationContext([(1, "car", (255, 0, 0)), (2, "tree", (0, 255, 0))]), static=True)
    rec.log("world", rr.ViewCoordinates.RIGHT_HAND_Z_UP, static=True)
    marks = dict(radii=0.5, colors=[9, 8, 7], labels="here", show_labels=True, class_ids=1)
    for frame in range(3):
        rec.set_time("frame", sequence=frame)
        rec.set_time("elapsed", duration=frame * 0.5)
        rec.set_time("clock", timestamp=1_700_000_000 + frame)
        rec.log("plot", rr.Scalars(frame * 1.5))
        rec.log("log", rr.TextLog(f"line {frame}", level="INFO", color=[1, 1, 1]))
        rec.log("points2", rr.Points2D([[frame, 1], [2, 3]], keypoint_ids=[1, 2], draw_order=1.0, **marks))
        rec.log("points3", rr.Points3D([[frame, 1, 2]], keypoint_ids=[4], **marks))
        rec.log("strips", rr.LineStrips3D([[[0, 0, 0], [1, 1, frame]], [[2, 2, 2]]], **marks))
        rec.log("arrows", rr.Arrows3D(vectors=[[1, 0, frame]], origins=[[0, 0, 0]], **marks))
        rec.log("boxes", rr.Boxes3D(half_sizes=[1, 2, 3], centers=[0, 0, frame], fill_mode="solid",
                                    quaternions=rr.Quaternion(xyzw=[0, 0, 0, 1]), **marks))
        rec.log("turned", rr.Boxes3D(half_sizes=[1, 1, 1],
                                     rotation_axis_angles=rr.RotationAxisAngle([0, 0, 1], radians=1)))
        rec.log("world/robot", rr.Transform3D(
            translation=[frame, 0, 0], rotation_axis_angle=rr.RotationAxisAngle([0, 0, 1], radians=frame),
            quaternion=rr.Quaternion(xyzw=[0, 0, 0, 1]), scale=2, mat3x3=np.eye(3),
            relation=rr.TransformRelation.ParentFromChild, child_frame="robot", parent_frame="world"))
        rec.log("geo", rr.GeoPoints(lat_lon=[[47.0, 8.0 + frame]], radii=1.0, colors=[1, 2, 3], class_ids=1))
        rec.log("camera", rr.Pinhole(focal_length=3, width=4, height=2))
        rec.log("camera/rgb", rr.Image(np.full((2, 4, 3), frame, np.uint8), opacity=0.5, draw_order=2.0,
                                       magnification_filter="Linear"))
        rec.log("camera/depth", rr.DepthImage(np.full((2, 4), frame, np.uint16), meter=1000))
        rec.log("camera/labels", rr.SegmentationImage(np.full((2, 4), frame, np.uint8)))
        rec.log("camera/jpeg", rr.EncodedImage(contents=b"\xff\xd8\xff" + bytes([frame]), media_type="image/jpeg",
                                               opacity=1.0, draw_order=1.0, magnification_filter="Nearest"))
        rec.log("mesh", rr.Mesh3D(vertex_positions=np.eye(3) * frame, triangle_indices=[0, 1, 2]))
        rec.log("graph", rr.GraphNodes(["a", "b"]), rr.GraphEdges([("a", "b")]))
        rec.log("bars", rr.BarChart([1, 2, frame]))


def tensors(rec):
    for step, dtype in enumerate("uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64".split()):
        rec.set_time("step", sequence=step)
        data = np.arange(24).reshape(2, 3, 4).astype(dtype)
        rec.log("tensor", rr.Tensor(data, dim_names=["z", "y", "x"] if step % 2 else None))


def log_arrays(rec, arrays):
    """One entity per array, logged several times and out of order, so that its chunks are merged."""
    for step in range(4):
        rec.set_time("step", sequence=3 - step)
        changing = pa.array([f"w{step}"]).dictionary_encode()
        for name, array in {**arrays, "changing_dictionary": changing}.items():
            rec.log(f"types/{name}", [rr.AnyBatchValue("value", array)])


def arrow_types(rec):
    day = datetime.datetime(2024, 2, 29, 12, 30)
    tags = pa.array([0, 1, 1, 0], pa.int8())
    deep = 7
    for _ in range(12):
        deep = [{"inner": deep}]
    log_arrays(rec, {
        "null": pa.nulls(3),
        "bool": pa.array([True, None, False]),
        **{name: pa.array([1, None, 100], name) for name in "int8 int16 int32 int64 uint8 uint16 uint32".split()},
        "uint64": pa.array([2**64 - 1, None], pa.uint64()),
        "float16": pa.array(np.array([1.5, -2], np.float16)),
        "float32": pa.array([0.1, None, float("inf")], pa.float32()),
        "float64": pa.array([0.1, float("nan")]),
        "decimal128": pa.array([decimal.Decimal("-12.34"), None], pa.decimal128(10, 2)),
        "decimal256": pa.array([decimal.Decimal("1.5")], pa.decimal256(50, 1)),
        "date32": pa.array([day.date()], pa.date32()),
        "date64": pa.array([day.date()], pa.date64()),
        "time32": pa.array([day.time()], pa.time32("ms")),
        "time64": pa.array([day.time()], pa.time64("ns")),
        "timestamp": pa.array([day, None], pa.timestamp("us", "Europe/Zurich")),
        "duration": pa.array([1500], pa.duration("ms")),
        "interval": pa.array([pa.MonthDayNano([1, 2, 3])]),
        **{kind: pa.array(WORDS, getattr(pa, kind)()) for kind in "string large_string binary large_binary".split()},
        "fixed_binary": pa.array([b"abc", None], pa.binary(3)),
        **{kind: pa.array(LISTS, getattr(pa, kind)(pa.int32())) for kind in
           "list_ large_list list_view large_list_view".split()},
        "fixed_list": pa.array([[1, 2], None, [3, None]], pa.list_(pa.int16(), 2)),
        "struct": pa.array([{"a": 1, "b": "x"}, None, {"a": None, "b": "z"}]),
        "map": pa.array([[("k", 1), ("l", None)], None], pa.map_(pa.string(), pa.int32())),
        "sparse_union": pa.UnionArray.from_sparse(tags, [pa.array([1, 2, 3, None]), pa.array(WORDS)]),
        "dense_union": pa.UnionArray.from_dense(tags, pa.array([0, 0, 1, 1], pa.int32()),
                                                [pa.array([1.5, None]), pa.array(LISTS[2:])]),
        "dictionary": pa.array(["b", "a", None, "b"]).dictionary_encode(),
        "ordered_dictionary": pa.DictionaryArray.from_arrays(pa.array([1, 0], pa.int8()), ["low", "high"], ordered=True),
        "large_dictionary": pa.DictionaryArray.from_arrays([1999, 7], [f"word {number}" for number in range(2000)]),
        "deep": pa.array([deep]),
    })


def arrow_view_types(rec):
    """The types that pyarrow cannot sort."""
    log_arrays(rec, {
        "string_view": pa.array(WORDS, pa.string_view()),
        "binary_view": pa.array(WORDS, pa.binary_view()),
        "run_ends": pa.RunEndEncodedArray.from_arrays([2, 3, 6], ["x", None, "y"]),
    })


def static_overwrites(rec):
    rec.log("a", rr.Points3D([[1, 1, 1]], colors=[1, 1, 1], radii=1.0), static=True)
    rec.log("a", rr.Points3D.from_fields(colors=[2, 2, 2]), static=True)
    for frame in range(3):
        rec.set_time("frame", sequence=frame)
        rec.log("a", rr.Points3D.from_fields(radii=10.0 + frame, labels=[f"label {frame}"]))
        rec.log("b", rr.TextDocument(f"version {frame}"), static=True)


def clears(rec):
    for frame in range(10):
        rec.set_time("frame", sequence=frame)
        if frame in (0, 4, 8):
            for path in ("tree", "tree/leaf", "other"):
                rec.log(path, rr.Scalars(float(frame)))
        if frame == 2:
            rec.log("tree", rr.Clear(recursive=False))
        if frame == 6:
            rec.log("tree", rr.Clear(recursive=True))
        if frame == 9:
            rec.log("other", rr.Scalars.cleared())


def unusual_paths(rec):
    parts = [["with space"], ["a:b", "c/d"], ["żółć", "日本語"], ["..", "."], ["x10"], ["x9"], ["X9"], ["tab\there"],
             ["=cmd()"], ["quote\"comma,"], ["€"], ["😀"], ["back\\slash"], ["\x1b[31mred"], []]
    rec.set_time("frame nr", sequence=1)
    for path in parts:
        rec.log(path, rr.TextLog("=1+1 \x1b[2J \"quoted\", two\nlines"), rr.AnyValues(**{"odd name-1.5": -1}))
    rec.send_property("robot", rr.AnyValues(serial="007"))


def blueprint_mid_stream(rec):
    for frame in range(4):
        rec.set_time("frame", sequence=frame)
        rec.log("plot", rr.Scalars(float(frame)))
        if frame == 1:
            rec.send_blueprint(rrb.Blueprint(rrb.Horizontal(
                rrb.TimeSeriesView(origin="plot", time_ranges=rrb.VisibleTimeRange(
                    "frame", start=rrb.TimeRangeBoundary.cursor_relative(seq=-5),
                    end=rrb.TimeRangeBoundary.infinite())),
                rrb.Spatial3DView(origin="/"))))


def two_types(rec):
    """One component with two Arrow types, of which the footer lists only the first."""
    for frame, value in enumerate([pa.array([1.5]), pa.array(["text"])]):
        rec.set_time("frame", sequence=frame)
        rec.log("x", [rr.AnyBatchValue("value", value)])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    out = Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    rr.set_strict_mode(True)
    for write in (archetypes, tensors, arrow_types, arrow_view_types, static_overwrites, clears, unusual_paths,
                  blueprint_mid_stream, two_types):
        name = write.__name__.replace("_", "-")
        recording = rr.RecordingStream("fixtures", recording_id=name, batcher_config=ChunkBatcherConfig.ALWAYS())
        recording.save(out / f"{name}.rrd")
        write(recording)
        recording.disconnect()
