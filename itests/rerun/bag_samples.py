"""Write small bags that have every type which Millrace maps, and a few that it does not. usage: bag_samples.py FOLDER

The same seeded messages go into ROS 2 and ROS 1 containers, by way of the rosbags library. foxglove.mcap has Protobuf.
"""

import struct
import sys
import zlib
from pathlib import Path

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, timestamp_pb2
from rosbags import rosbag1, rosbag2
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from bags import CUSTOM, START_NS

TOPICS = dict(
    imu="sensor_msgs/Imu", joints="sensor_msgs/JointState", tf="tf2_msgs/TFMessage", tf_static="tf2_msgs/TFMessage",
    pose="geometry_msgs/PoseStamped", camera="sensor_msgs/Image", depth="sensor_msgs/Image", jpeg="sensor_msgs/CompressedImage",
    video="sensor_msgs/CompressedImage", rvl="sensor_msgs/CompressedImage", info="sensor_msgs/CameraInfo", points="sensor_msgs/PointCloud2",
    gps="sensor_msgs/NavSatFix", rosout="rcl_interfaces/Log", status="std_msgs/String", heat="sensor_msgs/Temperature",
    pressure="sensor_msgs/FluidPressure", humidity="sensor_msgs/RelativeHumidity", light="sensor_msgs/Illuminance",
    range="sensor_msgs/Range", battery="sensor_msgs/BatteryState", joy="sensor_msgs/Joy", compass="sensor_msgs/MagneticField",
    array="std_msgs/Float64MultiArray", odom="nav_msgs/Odometry", scan="sensor_msgs/LaserScan", drive="acme_msgs/Drive",
    markers="visualization_msgs/MarkerArray", tick="std_msgs/Empty", path="nav_msgs/Path",
)


def typestore(ros1, distribution=Stores.ROS2_JAZZY):
    store = get_typestore(Stores.ROS1_NOETIC if ros1 else distribution)
    for name, text in {**CUSTOM, "tf2_msgs/msg/TFMessage": "geometry_msgs/TransformStamped[] transforms"}.items():
        if name not in store.types:
            store.register(get_types_from_msg(text, name))
    return store


def invent(store, rng, kind, detail):
    """A random value of a field's type."""
    if kind == Nodetype.NAME:
        if detail == "builtin_interfaces/msg/Time":
            return store.types[detail](START_NS // 10**9 + int(rng.integers(100)), int(rng.integers(10**9)))
        return store.types[detail](*(invent(store, rng, *field) for _, field in store.fielddefs[detail][1]))
    if kind == Nodetype.BASE:
        name = detail[0]
        return (f"é{rng.integers(1000)}" if name == "string" else bool(rng.integers(2)) if name == "bool"
                else float(np.dtype(name).type(rng.normal())) if name.startswith("float") else int(rng.integers(100)))
    item, count = detail
    values = [invent(store, rng, *item) for _ in range(count if kind == Nodetype.ARRAY else 1 + rng.integers(3))]
    return np.array(values, dtype=item[1][0]) if item[0] == Nodetype.BASE and item[1][0] != "string" else values


def write_ros(bag, ros1, distribution=Stores.ROS2_JAZZY):
    store = typestore(ros1, distribution)
    fields = [store.types["sensor_msgs/msg/PointField"](name, 4 * i, 7, 1) for i, name in enumerate(["intensity", "x", "y", "z"])]
    with bag:
        for number, (topic, kind) in enumerate(TOPICS.items()):
            kind = ("rosgraph_msgs/Log" if ros1 and topic == "rosout" else kind).replace("/", "/msg/")
            connection = bag.add_connection("/" + topic, kind, typestore=store)
            rng = np.random.default_rng(number)
            for step in range(5):
                message = invent(store, rng, Nodetype.NAME, kind)
                pixels = rng.integers(0, 256, 24, dtype=np.uint8)
                for name, value in dict(
                    camera=dict(height=2, width=4, step=12, encoding="rgb8", is_bigendian=0, data=pixels),
                    depth=dict(height=3, width=4, step=8, encoding="16UC1", is_bigendian=0, data=pixels),
                    jpeg=dict(format="jpeg"), video=dict(format="h264"), rvl=dict(format="16UC1; compressedDepth rvl"),
                    points=dict(height=1, width=3, fields=fields, is_bigendian=False, point_step=16, row_step=48, data=rng.normal(size=12).astype("f4").view("u1")),
                    rosout=dict(level=1 << step if ros1 else 10 + 10 * step),
                ).get(topic, {}).items():
                    setattr(message, name, value)
                bag.write(connection, START_NS + step * 10**9 + number, (store.serialize_ros1 if ros1 else store.serialize_cdr)(message, kind))


PROTO = {
    "Vector3": "double x, double y, double z", "Quaternion": "double x, double y, double z, double w",
    "Pose": "Vector3 position, Quaternion orientation",
    "PoseInFrame": "Timestamp timestamp, string frame_id, Pose pose", "PosesInFrame": "Timestamp timestamp, string frame_id, Pose* poses",
    "FrameTransform": "Timestamp timestamp, string parent_frame_id, string child_frame_id, Vector3 translation, Quaternion rotation",
    "FrameTransforms": "FrameTransform* transforms",
    "CompressedImage": "Timestamp timestamp, bytes data, string format, string frame_id",
    "CompressedVideo": "Timestamp timestamp, string frame_id, bytes data, string format",
    "RawImage": "Timestamp timestamp, fixed32 width, fixed32 height, string encoding, fixed32 step, bytes data, string frame_id",
    "CameraCalibration": "Timestamp timestamp, fixed32 width, fixed32 height, double* K, string frame_id",
    "Log": "Timestamp timestamp, Level level, string message, string name",
    "PackedElementField": "string name, fixed32 offset, NumericType type",
    "PointCloud": "Timestamp timestamp, string frame_id, Pose pose, fixed32 point_stride, PackedElementField* fields, bytes data",
    "Other": "sint32 small, sint64 large, uint64 count, sfixed64 fixed, float ratio, bool flag, bytes blob, Level level, int32* numbers,"
             " string* words, Pose pose, string? word, int64? number, Other.LimitsEntry* limits",
}
ENUMS = {"Level": "UNKNOWN DEBUG INFO WARNING ERROR FATAL", "NumericType": "NONE UINT8 INT8 UINT16 INT16 UINT32 INT32 FLOAT32 FLOAT64"}


def descriptors():
    """In PROTO, * marks a repeated field, and ? a member of the message's oneof."""
    files = descriptor_pb2.FileDescriptorSet()
    timestamp_pb2.DESCRIPTOR.CopyToProto(files.file.add())
    file = files.file.add(name="sample.proto", package="foxglove", syntax="proto3", dependency=[files.file[0].name])

    def define(message, fields):
        for number, field in enumerate(fields.split(","), 1):
            kind, name = field.split()
            made = message.field.add(name=name, number=number, label=3 if "*" in kind else 1)
            if "?" in kind:
                made.oneof_index = 0
            kind = kind.rstrip("*?")
            made.type = getattr(made, "TYPE_" + (kind.upper() if kind.islower() else "ENUM" if kind in ENUMS else "MESSAGE"))
            if not kind.islower():
                made.type_name = (".google.protobuf." if kind == "Timestamp" else ".foxglove.") + kind

    for name, values in ENUMS.items():
        file.enum_type.add(name=name, value=[dict(name=value, number=i) for i, value in enumerate(values.split())])
    for name, fields in PROTO.items():
        define(file.message_type.add(name=name), fields)
    file.message_type[-1].oneof_decl.add(name="choice")
    define(file.message_type[-1].nested_type.add(name="LimitsEntry", options=dict(map_entry=True)), "string key, double value")
    return files


def foxglove(step):
    stamp = dict(seconds=START_NS // 10**9 + step, nanos=7)
    place = dict(timestamp=stamp, frame_id=f"frame{step}")
    pose = dict(position=dict(x=step, y=0.5, z=-1), orientation=dict(w=1))
    move = dict(timestamp=stamp, parent_frame_id="map", child_frame_id="base", translation=pose["position"], rotation=pose["orientation"])
    fields = [dict(name=name, offset=4 * i, type=7) for i, name in enumerate("xyz")] + [dict(name=name, offset=12 + i, type=1) for i, name in enumerate(["red", "green", "blue", "alpha"])]
    return dict(
        PoseInFrame=dict(place, pose=pose), PosesInFrame=dict(place, poses=[pose] * (1 + step)),
        FrameTransform=move, FrameTransforms=dict(transforms=[move, dict(move, child_frame_id="arm")]),
        CompressedImage=dict(place, data=b"abc", format="png"), CompressedVideo=dict(place, data=b"abc", format="h264"),
        RawImage=dict(place, width=2, height=2, encoding="rgb8", step=8, data=bytes(range(16))),
        CameraCalibration=dict(place, width=4, height=3, K=range(9)), Log=dict(timestamp=stamp, level=1 + step, message="né"),
        PointCloud=dict(place, point_stride=16, fields=fields[:7 if step % 2 else 3], data=struct.pack("<3f4B", 1, 2, step, 9, 8, 7, 6) * 2),
        Other=[{}, dict(small=-3, large=-2**60, count=2**63 + 1, fixed=-5, ratio=0.5, flag=True, blob=b"\0\xff", level=3, numbers=[-1, 300], words=["a", ""], pose=pose, word="w", limits=dict(b=2, a=1, c=0)), dict(number=0)][step % 3],
    )


def write_foxglove(path):
    """An MCAP file of one chunk, with a summary."""
    def text(value):
        value = value.encode() if isinstance(value, str) else value
        return struct.pack("<I", len(value)) + value

    def record(code, *parts):
        return struct.pack("<BQ", code, sum(map(len, parts))) + b"".join(parts)

    files, pool = descriptors(), descriptor_pool.DescriptorPool()
    for file in files.file:
        pool.Add(file)
    names, known, messages = list(foxglove(0)), b"", b""
    for i, name in enumerate(names, 1):
        known += record(3, struct.pack("<H", i), text("foxglove." + name), text("protobuf"), text(files.SerializeToString()))
        known += record(4, struct.pack("<HH", i, i), text("/" + name), text("protobuf"), text(b""))
    end, places = START_NS + 4, {}
    for step in range(5):
        for i, (name, values) in enumerate(foxglove(step).items(), 1):
            message = message_factory.GetMessageClass(pool.FindMessageTypeByName("foxglove." + name))(**values)
            places[i] = places.get(i, b"") + struct.pack("<QQ", START_NS + step, len(known + messages))
            messages += record(5, struct.pack("<HIQQ", i, step, START_NS + step, START_NS - step), message.SerializeToString())
    magic, body = b"\x89MCAP0\r\n", known + messages
    head = magic + record(1, text(""), text("bag_samples.py"))
    chunk = record(6, struct.pack("<QQQI", START_NS, end, len(body), zlib.crc32(body)), text(""), struct.pack("<Q", len(body)), body)
    data, offsets = head + chunk, b""
    for i, entries in places.items():
        offsets += struct.pack("<HQ", i, len(data))
        data += record(7, struct.pack("<H", i), text(entries))
    robot = record(12, text("robot"), text(text("name") + text("r2")))
    summary = known + record(8, struct.pack("<4Q", START_NS, end, len(head), len(chunk)), text(offsets), struct.pack("<Q", len(data) - len(head + chunk)), text(""), struct.pack("<QQ", len(body), len(body)))
    summary += record(13, struct.pack("<QQ", len(data), len(robot)), text("robot"))
    summary += record(11, struct.pack("<QHIIIIQQ", 5 * len(names), len(names), len(names), 0, 1, 1, START_NS, end), text(b"".join(struct.pack("<HQ", i, 5) for i in places)))
    data += robot + record(15, bytes(4))
    path.write_bytes(data + summary + record(2, struct.pack("<QQI", len(data), 0, 0)) + magic)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for plugin in "mcap", "sqlite3":
        for mode in ["none", "file", "message"] + ["storage"] * (plugin == "mcap"):
            bag = rosbag2.Writer(folder / f"{plugin}-{mode}", version=9, storage_plugin=rosbag2.StoragePlugin[plugin.upper()])
            bag.set_compression(rosbag2.CompressionMode[mode.upper()], rosbag2.CompressionFormat.ZSTD)
            write_ros(bag, False)
    write_ros(rosbag2.Writer(folder / "humble", version=8), False, Stores.ROS2_HUMBLE)
    for packing in "none", "bz2", "lz4":
        bag = rosbag1.Writer(folder / f"{packing}.bag")
        bag.chunk_threshold = 4096
        if packing != "none":
            bag.set_compression(rosbag1.Writer.CompressionFormat[packing.upper()])
        write_ros(bag, True)
    write_foxglove(folder / "foxglove.mcap")
