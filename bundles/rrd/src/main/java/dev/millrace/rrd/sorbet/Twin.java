package dev.millrace.rrd.sorbet;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Stencil;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A message that was decoded and validated in full, kept as a pattern for recognising its twins. A
 * twin differs from it only in the chunk id, the entity path and the fixed-width values. Nearly all
 * the messages of a logging loop are twins of an earlier one.
 */
final class Twin {
  /** Where the parts of an Arrow stream lie. The id and the entity are text within the schema. */
  record Places(
      int version,
      int idAt,
      int idBytes,
      int entityAt,
      int entityBytes,
      int schemaEnd,
      int bodyAt) {}

  final int length;
  final Places places;
  final Stencil stencil;
  final ChunkSchema schema;

  /** The next twin in the same slot of the joiner's table. */
  @Nullable Twin next;

  private final byte[] head;
  private final int rows;

  private Twin(byte[] stream, int length, Places places, Stencil stencil, Chunk chunk) {
    this.length = length;
    this.places = places;
    this.stencil = stencil;
    this.schema = chunk.schema();
    this.head = Arrays.copyOf(stream, places.bodyAt);
    this.rows = chunk.rowCount();
  }

  /** Null if the chunk has no stencil. */
  static @Nullable Twin of(byte[] stream, int length, Places places, Chunk chunk) {
    int timelines = chunk.schema().timelineCount();
    Column[] columns = new Column[1 + timelines + chunk.schema().componentCount()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] =
          i == 0
              ? chunk.rowIds()
              : i <= timelines ? chunk.times(i - 1).values() : chunk.cells(i - 1 - timelines);
    }
    boolean apart =
        places.idAt + places.idBytes <= places.entityAt
            || places.entityAt + places.entityBytes <= places.idAt;
    Stencil stencil = apart ? Stencil.of(columns) : null;
    return stencil == null ? null : new Twin(stream, length, places, stencil, chunk);
  }

  /**
   * Whether a stream of the same length is a twin. The batch's header is compared first, because it
   * is the likeliest part to differ.
   */
  boolean matches(byte[] stream) {
    boolean idFirst = places.idAt < places.entityAt;
    int idEnd = places.idAt + places.idBytes;
    int entityEnd = places.entityAt + places.entityBytes;
    return same(stream, places.schemaEnd, places.bodyAt)
        && same(stream, 0, idFirst ? places.idAt : places.entityAt)
        && (idFirst ? same(stream, idEnd, places.entityAt) : same(stream, entityEnd, places.idAt))
        && same(stream, idFirst ? entityEnd : idEnd, places.schemaEnd)
        && stencil.fits(stream, places.bodyAt)
        && hasOrdinaryValues(stream);
  }

  private boolean same(byte[] stream, int from, int to) {
    return Arrays.equals(head, from, to, stream, from, to);
  }

  /**
   * False if the message must be decoded on its own, which has two reasons. It may have the
   * reserved time {@code Long.MIN_VALUE}, and only that message is to be refused. Or its rows may
   * come from a converted table, as the top bit of a row id's second half shows, and the store
   * finds repeats of those chunk by chunk.
   */
  private boolean hasOrdinaryValues(byte[] stream) {
    int ids = places.bodyAt + stencil.placeOf(0);
    boolean ordinary = stream[ids + 8] >= 0 && stream[ids + 16 * rows - 8] >= 0;
    for (int timeline = 1; timeline <= schema.timelineCount(); timeline++) {
      int times = places.bodyAt + stencil.placeOf(timeline);
      for (int at = times; at < times + 8 * rows; at += 8) {
        ordinary &= stream[at + 7] != Byte.MIN_VALUE;
      }
    }
    return ordinary;
  }
}
