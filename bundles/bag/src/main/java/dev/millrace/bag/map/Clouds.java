package dev.millrace.bag.map;

import static java.util.Objects.requireNonNull;

import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.bag.decode.Decoder;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Maps point clouds and laser scans. */
final class Clouds {
  private static final String CLOUD = "sensor_msgs.msg.PointCloud2";
  private static final String SCAN = "sensor_msgs.msg.LaserScan";

  /** The types of a point's fields, by their codes less one. */
  private static final List<TypeKind> ROS_KINDS =
      List.of(
          TypeKind.INT8,
          TypeKind.UINT8,
          TypeKind.INT16,
          TypeKind.UINT16,
          TypeKind.INT32,
          TypeKind.UINT32,
          TypeKind.FLOAT32,
          TypeKind.FLOAT64);

  private static final List<TypeKind> FOXGLOVE_KINDS =
      List.of(
          TypeKind.UINT8,
          TypeKind.INT8,
          TypeKind.UINT16,
          TypeKind.INT16,
          TypeKind.UINT32,
          TypeKind.INT32,
          TypeKind.FLOAT32,
          TypeKind.FLOAT64);

  private record PointField(int offset, DataType type) {}

  /** One message's points. */
  private record Points(
      ByteBuffer data, int step, boolean bigEndian, Map<String, PointField> fields) {
    int count() {
      return step == 0 ? 0 : data.remaining() / step;
    }

    boolean has(String... names) {
      return fields.keySet().containsAll(List.of(names));
    }

    /** One field of every point. */
    Column column(String name) {
      PointField field = requireNonNull(fields.get(name));
      int width = field.type.size();
      byte[] values = new byte[count() * width];
      for (int to = 0, from = field.offset; to < values.length; to += width, from += step) {
        if (width == 4 && !bigEndian) {
          Bytes.putInt(values, to, data.getInt(from));
        } else {
          for (int i = 0; i < width; i++) {
            values[to + i] = data.get(from + (bigEndian ? width - 1 - i : i));
          }
        }
      }
      return Columns.packed(field.type, values);
    }

    void addPositions(ColumnBuilder lists) {
      if (!has(Columns.XYZ)) {
        lists.addNull();
        return;
      }
      ColumnBuilder floats = lists.items().items();
      int start = requireNonNull(fields.get("x")).offset;
      boolean plain =
          !bigEndian
              && IntStream.range(0, 3)
                  .allMatch(
                      i ->
                          new PointField(start + 4 * i, DataType.of(TypeKind.FLOAT32))
                              .equals(fields.get(Columns.XYZ[i])));
      if (plain && step == 12) {
        floats.addPacked(data.slice(0, 12 * count()));
      } else if (plain) {
        byte[] values = new byte[12 * count()];
        for (int to = 0, from = start; to < values.length; to += 12, from += step) {
          Bytes.putLong(values, to, data.getLong(from));
          Bytes.putInt(values, to + 8, data.getInt(from + 8));
        }
        floats.addPacked(values, 0, 3 * count());
      } else {
        Column[] axes = {column("x"), column("y"), column("z")};
        for (int i = 0; i < 3 * axes[0].length(); i++) {
          floats.addDouble(axes[i % 3].getDouble(i / 3));
        }
      }
      lists.items().endFixedLists(count());
      lists.endList();
    }
  }

  private Clouds() {}

  private static Points points(Rows rows, int row, ByteBuffer data, long step, boolean ros) {
    Column lists = rows.at("fields");
    Column names = Columns.text(Columns.at(Columns.items(lists), "name"));
    Column offsets = Columns.whole(Columns.at(Columns.items(lists), "offset"));
    Column codes = Columns.whole(Columns.at(Columns.items(lists), ros ? "datatype" : "type"));
    ByteReader.require(
        step >>> 16 == 0 && lists.end(row) - lists.start(row) <= 256,
        "its points are absurdly large");
    Map<String, PointField> fields = new LinkedHashMap<>();
    for (int i = lists.start(row); i < lists.end(row); i++) {
      long code = codes.getLong(i) - 1;
      ByteReader.require(
          code >= 0 && code < ROS_KINDS.size(), "a field of its points has an unknown type");
      DataType type = DataType.of((ros ? ROS_KINDS : FOXGLOVE_KINDS).get((int) code));
      ByteReader.require(
          !data.hasRemaining()
              || (offsets.getLong(i) >= 0 && offsets.getLong(i) <= step - type.size()),
          "a field lies outside its points");
      fields.putIfAbsent(names.getString(i), new PointField((int) offsets.getLong(i), type));
    }
    return new Points(
        data.slice().order(ByteOrder.LITTLE_ENDIAN),
        (int) step,
        ros && Columns.flag(rows.at("is_bigendian"), row),
        fields);
  }

  static void ros(Rows rows) {
    ColumnBuilder positions = new ColumnBuilder(Specs.POSITIONS.type());
    Map<ComponentSpec, ColumnBuilder> others = new HashMap<>();
    for (int row = 0; row < rows.count(); row++) {
      long step = Columns.whole(rows.at("point_step")).getLong(row);
      long height = Columns.whole(rows.at("height")).getLong(row);
      long used = Columns.whole(rows.at("width")).getLong(row) * step;
      long rowStep = Columns.whole(rows.at("row_step")).getLong(row);
      ByteBuffer data = Columns.bytes(rows.at("data"), row);
      boolean padded =
          used > 0
              && rowStep > used
              && rowStep <= data.remaining()
              && height > 0
              && height <= data.remaining()
              && rowStep * height == data.remaining();
      Points points =
          points(
              rows,
              row,
              padded ? ByteBuffer.wrap(Columns.unpadded(data, height, rowStep, used)) : data,
              step,
              true);
      points.addPositions(positions);
      points.fields.forEach(
          (name, field) -> {
            if (!List.of("x", "y", "z", "_").contains(name)) {
              ColumnBuilder lists =
                  others.computeIfAbsent(
                      Specs.custom("Points3D:" + name, Archetypes.POINTS_3D.fullName(), field.type),
                      spec -> new ColumnBuilder(spec.type()));
              lists.items().append(points.column(name), 0, points.count());
              lists.endList();
            }
          });
    }
    others.forEach((spec, lists) -> rows.putLists(spec, lists.view()));
    List.of("height", "width", "is_bigendian", "point_step", "row_step", "is_dense")
        .forEach(field -> rows.keep(CLOUD + ":" + field, CLOUD, field));
    DataType fields =
        DataType.listOf(
            DataType.struct(
                Columns.items(rows.at("fields")).type().children().stream()
                    .map(field -> new Field(field.name(), field.type(), false))
                    .toList()));
    Mappings.framed(rows)
        .putLists(Specs.POSITIONS, positions.view())
        .put(
            Specs.custom(CLOUD + ":fields", CLOUD, fields),
            Columns.of(fields, rows.count(), row -> Values.get(rows.at("fields"), row)))
        .put(
            new ComponentSpec(
                new ComponentDescriptor(CLOUD + ":data", CLOUD, "rerun.components.Blob"),
                DataType.list(TypeKind.LIST, new Field("item", Decoder.BLOB, false))),
            rows.at("data"))
        .emit();
  }

  static void foxglove(Rows rows) {
    ComponentSpec colour = Archetypes.POINTS_3D.field("colors");
    ColumnBuilder positions = new ColumnBuilder(Specs.POSITIONS.type());
    ColumnBuilder colours = new ColumnBuilder(colour.type());
    for (int row = 0; row < rows.count(); row++) {
      Points points =
          points(
              rows,
              row,
              Columns.bytes(rows.at("data"), row),
              Columns.whole(rows.at("point_stride")).getLong(row),
              false);
      points.addPositions(positions);
      if (points.has("red", "green", "blue")) {
        List<Column> channels =
            Stream.of("red", "green", "blue", "alpha")
                .filter(points::has)
                .map(points::column)
                .toList();
        for (int point = 0; point < points.count(); point++) {
          long rgba = 0;
          for (Column channel : channels) {
            rgba =
                rgba << 8
                    | (long)
                        Math.max(
                            0,
                            Math.min(
                                255,
                                channel.getDouble(point)
                                    * (channel.type().kind().isFloat() ? 255 : 1)));
          }
          colours.items().addLong(channels.size() == 3 ? rgba << 8 | 255 : rgba);
        }
      }
      colours.endList();
    }
    Mappings.foxglove(rows)
        .put(Specs.FRAME, rows.at("frame_id"))
        .putLists(Specs.POSITIONS, positions.view())
        .putLists(colour, colours.view())
        .emit();
  }

  /**
   * A beam becomes a point if its range is within the sensor's limits. All the ranges stay beside
   * the points.
   */
  static void scan(Rows rows) {
    Column lists = rows.at("ranges");
    Column ranges = Columns.numeric(Columns.items(lists));
    Column settings =
        Columns.scalars(rows.messages, "angle_min", "angle_increment", "range_min", "range_max")
            .child(0);
    ColumnBuilder positions = new ColumnBuilder(Specs.POSITIONS.type());
    ColumnBuilder floats = positions.items().items();
    for (int row = 0; row < rows.count(); row++) {
      for (int start = lists.start(row), beam = start, end = lists.end(row); beam < end; beam++) {
        double range = ranges.getDouble(beam);
        if (Double.isFinite(range)
            && range >= settings.getDouble(4 * row + 2)
            && range <= settings.getDouble(4 * row + 3)) {
          double angle =
              settings.getDouble(4 * row) + (beam - start) * settings.getDouble(4 * row + 1);
          floats.addDouble(range * Math.cos(angle));
          floats.addDouble(range * Math.sin(angle));
          floats.addDouble(0);
          positions.items().endList();
        }
      }
      positions.endList();
    }
    List.of("angle_min", "angle_increment").forEach(field -> rows.keep(field, SCAN, field));
    List.of("ranges", "intensities")
        .forEach(
            field ->
                rows.putLists(
                    Specs.custom(field, SCAN, Columns.items(rows.at(field)).type()),
                    rows.at(field)));
    Mappings.framed(rows).putLists(Specs.POSITIONS, positions.view()).emit();
  }
}
