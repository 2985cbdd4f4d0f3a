package dev.millrace.protocol.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.read.ChunkKey;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.internal.hub.Catalog.Refusal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.UUID;

/**
 * Encodes and decodes the keys by which clients fetch chunks. A key identifies rows, and not a file
 * or an offset, so a forged key can reach only data that its sender could list anyway.
 */
final class Keys {
  private static final int VERSION = 1;
  private static final int BLUEPRINT = 2;
  private static final int STATIC = 4;

  /**
   * A decoded key. It is no error if a static chunk is missing, since a newer value may have
   * replaced it.
   */
  record Key(ChunkKey chunk, boolean isStatic) {}

  private Keys() {}

  static byte[] write(ChunkKey key, boolean isStatic) {
    byte[][] texts = {
      key.store().applicationId().getBytes(UTF_8),
      key.store().recordingId().getBytes(UTF_8),
      key.entity().toString().getBytes(UTF_8)
    };
    ByteBuffer bytes =
        ByteBuffer.allocate(
            2
                + 3 * Integer.BYTES
                + texts[0].length
                + texts[1].length
                + texts[2].length
                + 6 * Long.BYTES);
    bytes
        .put((byte) VERSION)
        .put((byte) ((key.store().isBlueprint() ? BLUEPRINT : 0) | (isStatic ? STATIC : 0)));
    for (byte[] text : texts) {
      bytes.putInt(text.length).put(text);
    }
    return bytes
        .putLong(key.columns().getMostSignificantBits())
        .putLong(key.columns().getLeastSignificantBits())
        .putLong(key.rows().first().nanos())
        .putLong(key.rows().first().counter())
        .putLong(key.rows().last().nanos())
        .putLong(key.rows().last().counter())
        .array();
  }

  static Key read(ByteBuffer given) {
    ByteBuffer bytes = given.slice().order(ByteOrder.BIG_ENDIAN);
    try {
      int version = bytes.get();
      int flags = bytes.get();
      Key key =
          new Key(
              new ChunkKey(
                  new StoreId(
                      (flags & BLUEPRINT) != 0 ? StoreId.Kind.BLUEPRINT : StoreId.Kind.RECORDING,
                      text(bytes),
                      text(bytes)),
                  EntityPath.parse(text(bytes)),
                  new UUID(bytes.getLong(), bytes.getLong()),
                  new RowIdRange(
                      new RowId(bytes.getLong(), bytes.getLong()),
                      new RowId(bytes.getLong(), bytes.getLong()))),
              (flags & STATIC) != 0);
      if (version != VERSION || bytes.hasRemaining()) {
        throw notOurs();
      }
      return key;
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw notOurs();
    }
  }

  private static String text(ByteBuffer bytes) {
    int length = bytes.getInt();
    String text = UTF_8.decode(bytes.slice(bytes.position(), length)).toString();
    bytes.position(bytes.position() + length);
    return text;
  }

  private static Refusal notOurs() {
    return new Refusal(
        Refusal.INVALID_ARGUMENT, "a chunk's key is not one that this hub has given out");
  }
}
