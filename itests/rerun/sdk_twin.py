"""Log with Rerun's Python SDK what RerunSdkIT logs from Java, and compare. usage: sdk_twin.py JAVA.rrd PYTHON.rrd"""

import sys

import numpy as np
import pyarrow as pa
import rerun as rr

import same_rows

MARKS = dict(radii=[0.5], colors=[0x112233FF, 0xFF8800FF], class_ids=[65535])
LABELS = dict(labels=["é", "b"], show_labels=True, **MARKS)
LAYER = dict(draw_order=2, magnification_filter="Bicubic")
QUARTER = dict(axis=[0, 0, 1], radians=1.5)
GRID = np.arange(6).reshape(2, 3)


def log(rec):
    rec.send_recording_name("twin")
    rec.send_property("site", rr.AnyValues(city="Graz"))
    rec.log("scalars", rr.SeriesLines(colors=[0xFF8800FF], widths=[2], names=["a"], visible_series=[True],
                                      aggregation_policy="MinMax", interpolation_mode="StepMid"), static=True)
    rec.send_columns("columns", [rr.TimeColumn("frame", sequence=[1, 2])], rr.Scalars.columns(scalars=[0.5, 1.5]))
    rec.send_columns("ragged", [rr.TimeColumn("frame", sequence=[1, 2]), rr.TimeColumn("sim", duration=[1.0, 2.0])],
                     rr.Points2D.columns(positions=[[1, 2], [3, 4], [5, 6]]).partition([2, 1]))
    rec.set_time("frame", sequence=42)
    rec.set_time("sim", duration=1.5)
    rec.set_time("clock", timestamp=1_700_000_000)
    for entity, archetype in {
        "scalars": rr.Scalars(0.5),
        "several": rr.Scalars([1, 2]),
        "log": rr.TextLog("hello", level="WARN", color=0x112233FF),
        "document": rr.TextDocument("# Title", media_type="text/markdown"),
        "points2": rr.Points2D([[1, 2], [3, 4]], keypoint_ids=[1, 2], draw_order=1, **LABELS),
        "points3": rr.Points3D([[1, 2, 3], [0.1, 5, 6]], keypoint_ids=[1, 2], **LABELS),
        "strips2": rr.LineStrips2D([[[0, 0], [1, 1], [2, 0]], [[3, 3], [4, 4]]], draw_order=1, **LABELS),
        "strips3": rr.LineStrips3D([[[0, 0, 0], [1, 1, 1]], [[2, 2, 2]]], **LABELS),
        "arrows": rr.Arrows3D(vectors=[[1, 0, 0]], origins=[[0, 0, 1]], **LABELS),
        "boxes2": rr.Boxes2D(half_sizes=[[1, 2]], centers=[[3, 4]], draw_order=1, **LABELS),
        "boxes3": rr.Boxes3D(half_sizes=[[1, 2, 3]], centers=[[4, 5, 6]], quaternions=rr.Quaternion(xyzw=[0, 0, 0, 1]),
                             fill_mode="Solid", **LABELS),
        "turned": rr.Boxes3D(half_sizes=[[1, 1, 1]], rotation_axis_angles=rr.RotationAxisAngle(**QUARTER)),
        "robot": rr.Transform3D(translation=[1, 2, 3], rotation_axis_angle=rr.RotationAxisAngle(**QUARTER),
                                quaternion=rr.Quaternion(xyzw=[0, 0, 0, 1]), scale=2, mat3x3=np.arange(9).reshape(3, 3),
                                relation=rr.TransformRelation.ChildFromParent, child_frame="c", parent_frame="p"),
        "geo": rr.GeoPoints(lat_lon=[[47.1, 15.4]], **MARKS),
        "camera": rr.Pinhole(focal_length=3, width=3, height=2, camera_xyz=rr.ViewCoordinates.RDF, child_frame="lens",
                             parent_frame="p", image_plane_distance=1, color=0x112233FF, line_width=2),
        "rgb": rr.Image(np.arange(12, dtype=np.uint8).reshape(2, 2, 3), opacity=0.5, **LAYER),
        "grey": rr.Image(GRID.astype(np.float32)),
        "nv12": rr.Image(width=2, height=2, pixel_format=rr.PixelFormat.NV12, bytes=bytes(range(6))),
        "jpeg": rr.EncodedImage(contents=b"\xff\xd8\xff", media_type="image/jpeg", opacity=1, **LAYER),
        "depth": rr.DepthImage(GRID.astype(np.uint16), meter=1000, colormap="Viridis", depth_range=[0, 5],
                               point_fill_ratio=0.5, **LAYER),
        "tensor": rr.Tensor(GRID.astype(np.float32), dim_names=["y", "x"], value_range=[0, 5]),
        "bytes": rr.Tensor(GRID.astype(np.uint8)),
        "gone": rr.Clear(recursive=True),
        "custom": [rr.AnyBatchValue("pose", pa.StructArray.from_arrays([[1.5], [["a"]]], ["x", "tags"]))],
    }.items():
        rec.log(entity, archetype)


def cells(path):
    """Without what the clock decides."""
    found = {}
    for (_, entity, descriptor, datatype, timelines), table in same_rows.columns(path).items():
        own = [name for name in table.column_names if name not in ("row_id", "time:log_time", "time:log_tick")]
        values = None if descriptor[0] == "RecordingInfo:start_time" else table.select(own).to_pylist()
        found[entity, descriptor, datatype, tuple(line for line in timelines if line[0] != "log_tick")] = values
    return found


with rr.RecordingStream("twin") as stream:
    stream.save(sys.argv[2])
    log(stream)
java, python = cells(sys.argv[1]), cells(sys.argv[2])
keys = sorted(java.keys() | python.keys())
wrong = [f"{key}: {java.get(key, '-')} from Java, {python.get(key, '-')} from Python" for key in keys
         if java.get(key, "-") != python.get(key, "-")]
if wrong:
    sys.exit("\n".join(wrong))
print(*sorted({descriptor[0] for _, descriptor, _, _ in python}), sep="\n")
