package dev.millrace.rrd.sorbet;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Stencil;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A message that was decoded and checked in full, by which its twins are recognised. A twin is the
 * same in every byte but those of its chunk id, its entity and its fixed-width values, as nearly
 * all messages of a logging loop are.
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

  /** Another of the same slot in the joiner's table. */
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
   * Takes a stream of the same length. The batch's header comes first, since it is the likeliest to
   * differ.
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
   * The reserved time has to be refused in its own message. The ids of a table's rows have the top
   * bit of their second half set, and the store finds their repeats chunk by chunk.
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
