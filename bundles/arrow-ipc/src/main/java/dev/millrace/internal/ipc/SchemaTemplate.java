package dev.millrace.internal.ipc;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;

/**
 * A schema message that is built once and reused, with a few metadata values filled in each time,
 * such as the chunk's id. Their room lies before the fields, because a reader recognises a known
 * schema by the bytes from the fields on.
 */
public final class SchemaTemplate {
  private final byte[] message;

  /** Where each variable value's string begins. */
  private final int[] places;

  private final int room;

  /** Each variable value may have up to {@code room} bytes. */
  public SchemaTemplate(
      List<Field> fields, Map<String, String> metadata, List<String> variableKeys, int room) {
    FlatBufferBuilder out = new FlatBufferBuilder(2048);
    Map<String, String> all = new HashMap<>(metadata);
    variableKeys.forEach(key -> all.put(key, "\0".repeat(room)));
    SchemaWriter writer = new SchemaWriter(out);
    out.finish(
        Message.createMessage(
            out, MetadataVersion.V5, MessageHeader.Schema, writer.write(fields, all), 0, 0));
    byte[] flat = out.sizedByteArray();
    this.room = room;
    message = IpcWriter.prefixed(flat.length);
    System.arraycopy(flat, 0, message, 8, flat.length);
    places =
        variableKeys.stream().mapToInt(key -> 8 + flat.length - writer.valuePlace(key)).toArray();
  }

  /** A schema that is used once, as a message with its prefix. */
  public static byte[] of(List<Field> fields, Map<String, String> metadata) {
    return new SchemaTemplate(fields, metadata, List.of(), 0).message;
  }

  /**
   * The message with its prefix, given the variable values as UTF-8, in the order of their keys.
   */
  public byte[] fill(byte[]... values) {
    byte[] filled = message.clone();
    for (int i = 0; i < places.length; i++) {
      Bytes.putInt(filled, places[i], Objects.checkIndex(values[i].length, room + 1));
      System.arraycopy(values[i], 0, filled, places[i] + 4, values[i].length);
    }
    return filled;
  }
}
