package dev.millrace.bag.map;

import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.bag.decode.Decoder;
import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MalformedDataException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Maps images, video and cameras. */
final class Images {
  /**
   * A pixel encoding, in the codes of Rerun's ImageFormat, where 0 means unset. {@code pixelBytes}
   * is 0 for a planar encoding such as NV12.
   */
  private record Encoding(
      int pixelFormat, int colourModel, int datatype, int channelBytes, int pixelBytes) {
    boolean isDepth() {
      return pixelFormat == 0 && colourModel <= 1;
    }
  }

  private static final Map<String, Encoding> ENCODINGS = new HashMap<>();
  private static final Map<String, Long> CODECS =
      Map.of("h264", 0x61766331L, "h265", 0x68657631L, "av1", 0x61763031L, "vp9", 0x76703039L);

  static {
    List<String> models = List.of("mono", "rgb", "rgba", "bgr", "bgra");
    for (int i = 0; i < models.size(); i++) {
      int channels = i == 0 ? 1 : models.get(i).length();
      ENCODINGS.put(models.get(i) + "8", new Encoding(0, i + 1, 6, 1, channels));
      ENCODINGS.put(models.get(i) + "16", new Encoding(0, i + 1, 8, 2, 2 * channels));
    }
    Map.of("8U", 6, "8S", 7, "16U", 8, "16S", 9, "32S", 11, "32F", 34, "64F", 35)
        .forEach(
            (name, datatype) -> {
              int bytes = Integer.parseInt(name.substring(0, name.length() - 1)) / 8;
              ENCODINGS.put(name + "C1", new Encoding(0, 0, datatype, bytes, bytes));
            });
    ENCODINGS.put("8UC3", new Encoding(0, 4, 6, 1, 3));
    ENCODINGS.put("nv12", new Encoding(26, 0, 0, 1, 0));
    ENCODINGS.put("yuyv", new Encoding(27, 0, 0, 1, 2));
    ENCODINGS.put("yuv422_yuy2", new Encoding(27, 0, 0, 1, 2));
  }

  private Images() {}

  private static Column plane(Rows rows, String frame) {
    return Columns.texts(rows.at(frame), name -> name.isEmpty() ? name : name + "_image_plane");
  }

  /** The text that all the rows have in a field. Rows that differ are mapped one by one. */
  private static String shared(Rows rows, String field) {
    Column texts = Columns.text(rows.at(field));
    String first = texts.getString(0);
    ByteReader.require(
        IntStream.range(1, rows.count()).allMatch(row -> texts.getString(row).equals(first)),
        "its " + field + " changes");
    return first;
  }

  private static <T> T known(Map<String, T> values, String name) {
    T value = values.get(name);
    if (value == null) {
      throw new MalformedDataException("Rerun has no format for '" + name + "'");
    }
    return value;
  }

  static void ros(Rows rows) {
    Encoding encoding = known(ENCODINGS, shared(rows, "encoding"));
    raw(
        Mappings.stamped(rows).put(Specs.FRAME, plane(rows, "header.frame_id")),
        encoding,
        encoding.isDepth() ? Archetypes.DEPTH_IMAGE : Archetypes.IMAGE);
  }

  static void foxglove(Rows rows) {
    raw(
        Mappings.foxglove(rows).put(Specs.FRAME, plane(rows, "frame_id")),
        known(ENCODINGS, shared(rows, "encoding")),
        Archetypes.IMAGE);
  }

  /** Rerun's images are little-endian and have no padding. */
  private static void raw(Rows rows, Encoding encoding, Archetype archetype) {
    Column widths = Columns.whole(rows.at("width"));
    Column heights = Columns.whole(rows.at("height"));
    Column steps = Columns.whole(rows.at("step"));
    Column data = rows.at("data");
    IntPredicate padded =
        row ->
            encoding.pixelBytes > 0
                && steps.getLong(row) > widths.getLong(row) * encoding.pixelBytes
                && steps.getLong(row) * heights.getLong(row)
                    == Columns.bytes(data, row).remaining();
    IntPredicate swapped =
        row ->
            encoding.channelBytes > 1
                && Columns.has(rows.messages, "is_bigendian")
                && Columns.flag(rows.at("is_bigendian"), row);
    ColumnBuilder formats = new ColumnBuilder(archetype.field("format").type().element());
    for (int row = 0; row < rows.count(); row++) {
      ByteReader.require(
          (widths.getLong(row) | heights.getLong(row) | steps.getLong(row)) >>> 28 == 0,
          "its size is absurd");
      long[] values = {
        widths.getLong(row),
        heights.getLong(row),
        encoding.pixelFormat,
        encoding.colourModel,
        encoding.datatype
      };
      for (int i = 0; i < values.length; i++) {
        Values.add(formats.field(i), i > 1 && values[i] == 0 ? null : values[i]);
      }
      formats.endStruct();
    }
    Column buffers =
        IntStream.range(0, rows.count()).noneMatch(padded.or(swapped))
            ? data
            : Columns.of(
                Decoder.BLOB,
                rows.count(),
                row -> {
                  ByteBuffer bytes = Columns.bytes(data, row);
                  byte[] plain =
                      padded.test(row)
                          ? Columns.unpadded(
                              bytes,
                              heights.getLong(row),
                              steps.getLong(row),
                              widths.getLong(row) * encoding.pixelBytes)
                          : Columns.unpadded(bytes, 1, 0, bytes.remaining());
                  return Columns.packed(
                      Decoder.BLOB.element(),
                      swapped.test(row) ? swap(plain, encoding.channelBytes) : plain);
                });
    rows.put(archetype.field("format"), formats.view())
        .put(archetype.field("buffer"), buffers)
        .emit();
  }

  private static byte[] swap(byte[] bytes, int width) {
    byte[] swapped = bytes.clone();
    for (int i = 0; i < bytes.length - bytes.length % width; i++) {
      swapped[i] = bytes[i ^ (width - 1)];
    }
    return swapped;
  }

  static void rosCompressed(Rows rows) {
    String format = shared(rows, "format").toLowerCase(Locale.ROOT);
    Mappings.stamped(rows).put(Specs.FRAME, plane(rows, "header.frame_id"));
    if (format.contains("compresseddepth") && format.contains("rvl")) {
      rows.put(Specs.of("EncodedDepthImage:blob", "Blob"), rows.at("data"))
          .put(
              Specs.of("EncodedDepthImage:media_type", "MediaType"),
              Columns.texts(rows.at("format"), unused -> "application/rvl"))
          .emit();
    } else if (CODECS.containsKey(format)) {
      rows.put(Specs.SAMPLE, rows.at("data")).emit();
      rows.emitStatic(rows.entity, Specs.CODEC, List.of(known(CODECS, format)));
    } else {
      rows.put(Archetypes.ENCODED_IMAGE.field("blob"), rows.at("data")).emit();
    }
  }

  static void foxgloveCompressed(Rows rows) {
    Mappings.foxglove(rows)
        .put(Specs.FRAME, plane(rows, "frame_id"))
        .put(Archetypes.ENCODED_IMAGE.field("blob"), rows.at("data"))
        .put(
            Archetypes.ENCODED_IMAGE.field("media_type"),
            Columns.texts(rows.at("format"), format -> "image/" + format))
        .emit();
  }

  static void foxgloveVideo(Rows rows) {
    long codec = known(CODECS, shared(rows, "format").toLowerCase(Locale.ROOT));
    Mappings.foxglove(rows)
        .put(Specs.FRAME, plane(rows, "frame_id"))
        .put(Specs.SAMPLE, rows.at("data"))
        .put(Specs.CODEC, Columns.of(Specs.CODEC.type().element(), rows.count(), row -> codec))
        .emit();
  }

  /** The message has its matrix by rows, and Rerun by columns. */
  static void pinhole(Rows rows, String frame) {
    Archetype pinhole = Archetypes.PINHOLE;
    Column matrices = rows.at("k");
    Column entries = Columns.numeric(Columns.items(matrices));
    ColumnBuilder projections =
        new ColumnBuilder(pinhole.field("image_from_camera").type().element());
    for (int row = 0; row < rows.count(); row++) {
      ByteReader.require(
          matrices.end(row) - matrices.start(row) == 9, "its matrix does not have nine numbers");
      for (int i = 0; i < 9; i++) {
        projections.items().addDouble(entries.getDouble(matrices.start(row) + i % 3 * 3 + i / 3));
      }
      projections.endList();
    }
    rows.put(pinhole.field("image_from_camera"), projections.view())
        .putVector(pinhole.field("resolution"), rows.messages, "width", "height")
        .put(pinhole.field("parent_frame"), rows.at(frame))
        .put(pinhole.field("child_frame"), plane(rows, frame))
        .emit();
  }
}
