"""Write fixtures/migrations.rrd: chunks as Rerun 0.23 to 0.29 laid them out, one per migration.

usage: old_formats.py OUT.rrd

Only one Rerun can be installed at a time, so these are put together by hand. The tests have the
real Rerun migrate them too, and compare.
"""

import itertools
import struct
import sys

import pyarrow as pa

ids = itertools.count(1)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(**fields):
    """A protobuf message, from keywords f1, f2 and so on."""
    return b"".join(varint(int(key[1:]) << 3) + varint(value) if isinstance(value, int)
                    else varint(int(key[1:]) << 3 | 2) + varint(len(value)) + value
                    for key, value in fields.items())


def frame(kind, payload):
    return struct.pack("<QQ", kind, len(payload)) + payload


STORE = message(f1=1, f2=b"migrations")  # with no application id, as before 0.25


def chunk(entity, version, *components, struct_ids=False):
    """One row. Each component is its field name, its metadata, its instance type and its instance."""
    prefix = "rerun:" if version else "rerun."
    halves = pa.struct([pa.field("time_ns", pa.uint64(), False), pa.field("inc", pa.uint64(), False)])
    row_ids = (pa.array([(7, next(ids))], halves) if struct_ids
               else pa.array([struct.pack(">QQ", 7, next(ids))], pa.binary(16)))
    tuid = {"ARROW:extension:name": "rerun.datatypes.TUID"}
    columns = [("rerun.controls.RowId", {"kind": "control"}, row_ids),
               ("frame", {"kind": "index", "index_name": "frame"}, pa.array([1]))]
    data = [(name, {"kind": "data", **metadata}, pa.array([[value]], pa.list_(kind)))
            for name, metadata, kind, value in components]
    columns = data + columns if struct_ids else columns + data
    fields = [pa.field(name, array.type, array is not row_ids,
                       {**{prefix + key: value for key, value in metadata.items()}, **(tuid if array is row_ids else {})})
              for name, metadata, array in columns]
    schema = pa.schema(fields, {prefix + "id": f"{next(ids):032X}", prefix + "entity_path": entity,
                                **({"sorbet:version": version} if version else {"rerun.version": "1"})})
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, schema) as writer:
        writer.write_batch(pa.record_batch([array for _, _, array in columns], schema=schema))
    stream = sink.getvalue().to_pybytes()
    return frame(2, message(f1=STORE, f2=1, f3=len(stream), f4=1, f5=stream))


def untagged(archetype, field, component, kind, value):
    """A column of Rerun 0.23, which is named after its type."""
    return (component, {"archetype": f"rerun.archetypes.{archetype}", "archetype_field": field,
                        "component": f"rerun.components.{component}"}, kind, value)


def tagged(archetype, field, component, kind, value):
    name = f"{archetype}:{field}"
    return (name, {"archetype": f"rerun.archetypes.{archetype}", "component": name,
                   "component_type": f"rerun.components.{component}"}, kind, value)


def stream():
    tuid = b"\x09" + struct.pack("<Q", 7) + b"\x11" + struct.pack("<Q", 0)
    vector = pa.list_(pa.field("item", pa.float32(), False), 3)
    return b"".join([
        b"RRF2" + bytes([0, 23, 0, 0, 0, 2, 0, 0]),
        frame(1, message(f1=tuid, f2=message(f1=message(f1=b"fixtures"), f2=STORE, f5=b""))),
        chunk("/plot", None, untagged("Scalar", "scalar", "Scalar", pa.float64(), 1.5),
              ("ScalarIndicator", {"component": "rerun.components.ScalarIndicator"}, pa.null(), None)),
        chunk("/plot", None, untagged("SeriesLine", "width", "StrokeWidth", pa.float32(), 2.0),
              untagged("SeriesLine", "visible_series", "SeriesVisible", pa.bool_(), True), struct_ids=True),
        chunk("/plot", None, untagged("SeriesPoint", "marker_size", "MarkerSize", pa.float32(), 3.0)),
        chunk("/__properties/recording", None, untagged("RecordingProperties", "name", "Name", pa.string(), "old")),
        chunk("/custom", None, ("bare", {"component": "bare"}, pa.int64(), 1),
              ("Type", {"component": "my.Type", "archetype_field": "field_only"}, pa.int64(), 2),
              ("OtherType", {"component": "my.OtherType", "archetype": "my.Archetype"}, pa.int64(), 3)),
        chunk("/robot", "0.1.1", tagged("Transform3D", "axis_length", "AxisLength", pa.float32(), 1.0),
              tagged("InstancePoses3D", "translations", "PoseTranslation3D", vector, [1, 2, 3]),
              tagged("CoordinateFrame", "frame_id", "TransformFrameId", pa.string(), "base")),
        chunk("/series", "0.1.2", tagged("SeriesLines", "visible_series", "SeriesVisible", pa.bool_(), False)),
        frame(0, b""),
    ])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with open(sys.argv[1], "wb") as out:
        out.write(stream())
