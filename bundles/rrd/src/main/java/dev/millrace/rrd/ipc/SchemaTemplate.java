package dev.millrace.rrd.ipc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;

/**
 * A schema message that is built once, and in which a few values of the metadata differ from use to
 * use.
 */
public final class SchemaTemplate {
  private final byte[] fixed;

  /**
   * Where the offset to each variable value lies. The values are added at the end, where offsets
   * can reach.
   */
  private final int[] slots;

  public SchemaTemplate(
      List<Field> fields, Map<String, String> metadata, List<String> variableKeys) {
    FlatBufferBuilder out = new FlatBufferBuilder(2048);
    Map<String, String> all = new HashMap<>(metadata);
    variableKeys.forEach(key -> all.put(key, ""));
    SchemaWriter writer = new SchemaWriter(out);
    out.finish(
        Message.createMessage(
            out, MetadataVersion.V5, MessageHeader.Schema, writer.write(fields, all), 0, 0));
    fixed = out.sizedByteArray();
    slots = variableKeys.stream().mapToInt(key -> fixed.length - writer.valueSlot(key)).toArray();
  }

  /** The message with its prefix, given the variable values in the order of their keys. */
  public byte[] fill(String... values) {
    byte[][] texts = new byte[slots.length][];
    int size = fixed.length;
    for (int i = 0; i < slots.length; i++) {
      texts[i] = values[i].getBytes(UTF_8);
      size += stringBytes(texts[i]);
    }
    byte[] message = IpcWriter.prefixed(size);
    System.arraycopy(fixed, 0, message, 8, fixed.length);
    int at = fixed.length;
    for (int i = 0; i < slots.length; i++) {
      Bytes.putInt(message, 8 + slots[i], at - slots[i]);
      Bytes.putInt(message, 8 + at, texts[i].length);
      System.arraycopy(texts[i], 0, message, 12 + at, texts[i].length);
      at += stringBytes(texts[i]);
    }
    return message;
  }

  /** Its length, its bytes, a zero, and padding. */
  private static int stringBytes(byte[] text) {
    return (text.length + 8) & -4;
  }
}
