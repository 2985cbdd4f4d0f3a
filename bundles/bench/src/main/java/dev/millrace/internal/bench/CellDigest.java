package dev.millrace.internal.bench;

import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32C;

/**
 * A hash of all cells with their entities, row ids and times. It does not depend on the order of
 * the rows, or on how they are divided into chunks.
 */
final class CellDigest {
  private CellDigest() {}

  static long of(Snapshot snapshot) {
    long sum = 0;
    for (StoreView store : snapshot.stores()) {
      sum +=
          store.entities().parallelStream()
              .flatMap(entity -> store.chunks(entity).stream())
              .mapToLong(chunk -> of(chunk.load(), store.id().toString().hashCode()))
              .sum();
    }
    return sum;
  }

  private static long mix(long hash, long value) {
    long mixed = (hash ^ value) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }

  private static long of(Chunk chunk, long seed) {
    ChunkSchema schema = chunk.schema();
    CRC32C checksum = new CRC32C();
    long sum = 0;
    for (int row = 0; row < chunk.rowCount(); row++) {
      long place =
          mix(
              mix(mix(seed, chunk.entity().hashCode()), chunk.rowIds().getHalf(row, 0)),
              chunk.rowIds().getHalf(row, 1));
      for (int i = 0; i < schema.timelineCount(); i++) {
        place = mix(mix(place, schema.timelines().get(i).hashCode()), chunk.times(i).at(row));
      }
      for (int i = 0; i < schema.componentCount(); i++) {
        if (!chunk.cells(i).isNull(row)) {
          sum +=
              mix(
                  mix(place, schema.components().get(i).name().hashCode()),
                  of(chunk.cells(i), row, checksum));
        }
      }
    }
    return sum;
  }

  private static long of(Column column, int index, CRC32C checksum) {
    TypeKind kind = column.type().kind();
    if (column.isNull(index)) {
      return 1;
    } else if (kind.isInteger() || kind.isFloat()) {
      return column.getLong(index);
    } else if (kind != TypeKind.LIST && kind != TypeKind.FIXED_LIST) {
      return Objects.hashCode(Values.get(column, index));
    }
    int start = column.start(index);
    int end = column.end(index);
    // An image is too long to go through value by value.
    ByteBuffer plain = end - start < 256 ? null : column.child(0).getPlainBytes(start, end);
    long hash = (long) end - start;
    if (plain != null) {
      checksum.reset();
      checksum.update(plain);
      return mix(hash, checksum.getValue());
    }
    for (int i = start; i < end; i++) {
      hash = mix(hash, of(column.child(0), i, checksum));
    }
    return hash;
  }
}
