package dev.millrace.bag.map;

import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The types of message that become archetypes. A mapping serves ROS 1 and ROS 2 alike, since it
 * sees only columns.
 */
public final class Mappings {
  private Mappings() {}

  /**
   * Finds the mapping for a name such as {@code sensor_msgs.msg.Imu}; null if the type has none.
   */
  public static @Nullable Consumer<Rows> of(String type) {
    return switch (type.replace(".msg.", ".")) {
      case "sensor_msgs.Imu" -> Mappings::imu;
      case "sensor_msgs.JointState" -> Mappings::joints;
      case "sensor_msgs.Joy" -> Mappings::joystick;
      case "sensor_msgs.NavSatFix" -> Mappings::fix;
      case "sensor_msgs.MagneticField" ->
          rows ->
              framed(rows)
                  .putVector(
                      Archetypes.ARROWS_3D.field("vectors"), rows.at("magnetic_field"), Columns.XYZ)
                  .emit();
      case "sensor_msgs.Temperature" -> series("temperature", "variance");
      case "sensor_msgs.FluidPressure" -> series("fluid_pressure", "variance");
      case "sensor_msgs.RelativeHumidity" -> series("relative_humidity", "variance");
      case "sensor_msgs.Illuminance" -> series("illuminance", "variance");
      case "sensor_msgs.Range" -> series("range", "min_range", "max_range");
      case "sensor_msgs.BatteryState" ->
          series("percentage", "voltage", "current", "charge", "temperature");
      case "sensor_msgs.Image" -> Images::ros;
      case "sensor_msgs.CompressedImage" -> Images::rosCompressed;
      case "sensor_msgs.CameraInfo" -> rows -> Images.pinhole(framed(rows), "header.frame_id");
      case "sensor_msgs.PointCloud2" -> Clouds::ros;
      case "sensor_msgs.LaserScan" -> Clouds::scan;
      case "geometry_msgs.PoseStamped" -> rows -> pose(framed(rows), "pose").emit();
      case "nav_msgs.Odometry" -> Mappings::odometry;
      case "tf2_msgs.TFMessage", "tf.tfMessage" ->
          rows -> transform(stamped(rows.ofItems("transforms")), "header.frame_id", "transform.");
      case "rcl_interfaces.Log" ->
          rows -> log(rows.stamped("ros2_timestamp", "stamp"), List.of(10L, 20L, 30L, 40L, 50L));
      case "rosgraph_msgs.Log" -> rows -> log(stamped(rows), List.of(1L, 2L, 4L, 8L, 16L));
      case "std_msgs.String" ->
          rows -> rows.put(Archetypes.TEXT_DOCUMENT.field("text"), rows.at("data")).emit();
      case "std_msgs.Float64MultiArray", "std_msgs.Float64Array" ->
          rows -> rows.putLists(Specs.SCALARS, rows.at("data")).emit();
      case "foxglove.CameraCalibration" -> rows -> Images.pinhole(foxglove(rows), "frame_id");
      case "foxglove.CompressedImage" -> Images::foxgloveCompressed;
      case "foxglove.CompressedVideo" -> Images::foxgloveVideo;
      case "foxglove.RawImage" -> Images::foxglove;
      case "foxglove.PointCloud" -> Clouds::foxglove;
      case "foxglove.FrameTransform" -> rows -> transform(foxglove(rows), "parent_frame_id", "");
      case "foxglove.FrameTransforms" ->
          rows -> transform(foxglove(rows.ofItems("transforms")), "parent_frame_id", "");
      case "foxglove.PoseInFrame" ->
          rows -> pose(foxglove(rows), "pose").put(Specs.FRAME, rows.at("frame_id")).emit();
      case "foxglove.PosesInFrame" -> Mappings::poses;
      case "foxglove.Log" -> Mappings::foxgloveLog;
      default -> null;
    };
  }

  /**
   * Whether any mapping may use a field of this name. No mapping uses covariances, and skipping
   * them saves most of the work on a small message.
   */
  public static boolean needs(String field) {
    return !field.endsWith("covariance");
  }

  /** Whether a topic has transforms that hold at all times. */
  public static boolean isStatic(EntityPath topic) {
    return topic.toString().endsWith("/tf_static");
  }

  /**
   * Adds the header's stamp as a timeline. It is called ros2_timestamp for ROS 1 too, so that one
   * blueprint or query serves both.
   */
  static Rows stamped(Rows rows) {
    return rows.stamped("ros2_timestamp", "header.stamp");
  }

  static Rows framed(Rows rows) {
    return stamped(rows).put(Specs.FRAME, rows.at("header.frame_id"));
  }

  static Rows foxglove(Rows rows) {
    return rows.stamped("timestamp", "timestamp");
  }

  private static Consumer<Rows> series(String... fields) {
    return rows -> {
      stamped(rows).putLists(Specs.SCALARS, Columns.scalars(rows.messages, fields)).emit();
      rows.emitStatic(rows.entity, Specs.NAMES, List.of(fields));
    };
  }

  private static String[] axes(String first, String second) {
    return new String[] {
      first + "x", first + "y", first + "z", second + "x", second + "y", second + "z"
    };
  }

  private static void imu(Rows rows) {
    framed(rows)
        .putLists(
            Specs.SCALARS,
            Columns.scalars(rows.messages, axes("angular_velocity.", "linear_acceleration.")))
        .putLists(
            Specs.custom(
                "sensor_msgs.msg.Imu:orientation",
                "sensor_msgs.msg.Imu",
                DataType.of(TypeKind.FLOAT64)),
            Columns.scalars(rows.at("orientation"), Columns.XYZW))
        .emit();
    rows.emitStatic(rows.entity, Specs.NAMES, List.of(axes("gyroscope/", "accelerometer/")));
  }

  private static void joints(Rows rows) {
    framed(rows).emit();
    for (String field : List.of("position", "velocity", "effort")) {
      rows.putLists(Specs.SCALARS, rows.at(field))
          .putLists(Specs.NAMES, rows.at("name"))
          .emit(rows.entity.child(field));
    }
  }

  private static void joystick(Rows rows) {
    framed(rows).emit();
    for (String field : List.of("axes", "buttons")) {
      rows.putLists(
              Specs.SCALARS,
              Columns.relisted(rows.at(field), Columns.doubles(Columns.items(rows.at(field)))))
          .emit(rows.entity.child(field));
    }
  }

  private static void fix(Rows rows) {
    framed(rows)
        .putVector(Archetypes.GEO_POINTS.field("positions"), rows.messages, "latitude", "longitude")
        .keep("altitude", "sensor_msgs.msg.NavSatFix", "altitude")
        .emit();
  }

  private static Rows pose(Rows rows, String path) {
    return rows.putVector(Specs.TRANSLATIONS, rows.at(path + ".position"), Columns.XYZ)
        .putVector(Specs.QUATERNIONS, rows.at(path + ".orientation"), Columns.XYZW);
  }

  private static void poses(Rows rows) {
    Column lists = rows.at("poses");
    Column poses = Columns.items(lists);
    foxglove(rows)
        .put(Specs.FRAME, rows.at("frame_id"))
        .putLists(
            Specs.TRANSLATIONS,
            Columns.relisted(
                lists,
                Columns.vectors(
                    Specs.TRANSLATIONS.type().element(),
                    Columns.at(poses, "position"),
                    Columns.XYZ)))
        .putLists(
            Specs.QUATERNIONS,
            Columns.relisted(
                lists,
                Columns.vectors(
                    Specs.QUATERNIONS.type().element(),
                    Columns.at(poses, "orientation"),
                    Columns.XYZW)))
        .emit();
  }

  /** Odometry becomes a pose and not a transform, since robots send the same transform on /tf. */
  private static void odometry(Rows rows) {
    pose(framed(rows), "pose.pose")
        .keep("child_frame_id", "nav_msgs.msg.Odometry", "child_frame_id")
        .emit();
    rows.putLists(
            Specs.SCALARS, Columns.scalars(rows.at("twist.twist"), axes("linear.", "angular.")))
        .emit(rows.entity.child("twist"));
    rows.emitStatic(rows.entity.child("twist"), Specs.NAMES, List.of(axes("linear/", "angular/")));
  }

  private static void transform(Rows rows, String parent, String prefix) {
    Archetype transform = Archetypes.TRANSFORM_3D;
    (isStatic(rows.entity) ? rows.asStatic() : rows)
        .put(transform.field("parent_frame"), rows.at(parent))
        .put(transform.field("child_frame"), rows.at("child_frame_id"))
        .putVector(transform.field("translation"), rows.at(prefix + "translation"), Columns.XYZ)
        .putVector(transform.field("quaternion"), rows.at(prefix + "rotation"), Columns.XYZW)
        .emit();
  }

  /** The codes are those of the five levels, from the lowest. */
  private static void log(Rows rows, List<Long> codes) {
    Column names = Columns.text(rows.at("name"));
    Column texts = Columns.text(rows.at("msg"));
    Column levels = Columns.whole(rows.at("level"));
    List<Long> colours = List.of(0x808080FFL, 0x0080FFFFL, 0xFFA500FFL, 0xFF0000FFL, 0x8B0000FFL);
    rows.put(
            Archetypes.TEXT_LOG.field("text"),
            Columns.of(
                texts.type(),
                rows.count(),
                row -> "[" + names.getString(row) + "] " + texts.getString(row)))
        .put(
            Archetypes.TEXT_LOG.field("color"),
            Columns.of(
                DataType.of(TypeKind.UINT32),
                rows.count(),
                row -> colours.get(Math.max(0, codes.indexOf(levels.getLong(row))))));
    List.of("file", "function", "line")
        .forEach(field -> rows.keep(field, "rcl_interfaces.msg.Log", field));
    levelled(rows, codes).emit();
  }

  private static void foxgloveLog(Rows rows) {
    levelled(foxglove(rows), List.of(1L, 2L, 3L, 4L, 5L))
        .put(Archetypes.TEXT_LOG.field("text"), rows.at("message"))
        .emit();
  }

  private static Rows levelled(Rows rows, List<Long> codes) {
    Column levels = Columns.whole(rows.at("level"));
    @Nullable String[] names = {null, "DEBUG", "INFO", "WARN", "ERROR", "CRITICAL"};
    return rows.put(
        Archetypes.TEXT_LOG.field("level"),
        Columns.of(
            DataType.of(TypeKind.UTF8),
            rows.count(),
            row -> names[1 + codes.indexOf(levels.getLong(row))]));
  }
}
