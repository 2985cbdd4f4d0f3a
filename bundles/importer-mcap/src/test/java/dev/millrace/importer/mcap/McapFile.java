package dev.millrace.importer.mcap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;

/** Writes small MCAP files without a summary. */
final class McapFile {
  private final ByteArrayOutputStream records = new ByteArrayOutputStream();
  private int channels;

  /** Little-endian. Text and byte arrays get no length here. */
  static byte[] pack(Object... values) {
    ByteBuffer out = ByteBuffer.allocate(1 << 18).order(ByteOrder.LITTLE_ENDIAN);
    for (Object value : values) {
      if (value instanceof Byte number) {
        out.put(number);
      } else if (value instanceof Short number) {
        out.putShort(number);
      } else if (value instanceof Integer number) {
        out.putInt(number);
      } else if (value instanceof Long number) {
        out.putLong(number);
      } else if (value instanceof Double number) {
        out.putDouble(number);
      } else {
        out.put(value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value);
      }
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  static byte[] sized(Object value) {
    return pack(pack(value).length, value);
  }

  static byte[] cdr(Object... values) {
    return pack(0x100, pack(values));
  }

  private static byte[] record(int op, Object... fields) {
    return pack((byte) op, (long) pack(fields).length, pack(fields));
  }

  /** Adds a topic, and its messages at the seconds 1, 2 and so on. */
  McapFile topic(
      String name,
      String encoding,
      String type,
      String language,
      String definition,
      Object... messages) {
    short id = (short) ++channels;
    records.writeBytes(record(3, id, sized(type), sized(language), sized(definition)));
    records.writeBytes(record(4, id, id, sized(name), sized(encoding), 0));
    for (int i = 1; i <= messages.length; i++) {
      records.writeBytes(record(5, id, i, i * 1_000_000_000L, 0L, messages[i - 1]));
    }
    return this;
  }

  McapFile ros(String name, String type, String definition, Object... messages) {
    return topic(name, "cdr", type, "ros2msg", definition, messages);
  }

  byte[] unchunked() {
    return file(records.toByteArray());
  }

  byte[] chunked(String compression) throws IOException {
    byte[] plain = records.toByteArray();
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (compression) {
          case "zstd" -> new com.github.luben.zstd.ZstdOutputStream(packed);
          case "lz4" -> new net.jpountz.lz4.LZ4FrameOutputStream(packed);
          default -> packed;
        }) {
      out.write(plain);
    }
    CRC32 checksum = new CRC32();
    checksum.update(plain);
    return file(
        record(
            6,
            1_000_000_000L,
            1_000_000_000_000L,
            (long) plain.length,
            (int) checksum.getValue(),
            sized(compression),
            (long) packed.size(),
            packed.toByteArray()));
  }

  private static byte[] file(byte[] data) {
    byte[] magic = pack((byte) 0x89, "MCAP0\r\n");
    return pack(magic, record(1, 0, 0), data, record(15, 0), record(2, 0L, 0L, 0), magic);
  }
}
