package dev.millrace.rrd.footer;

import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.Limits;
import dev.millrace.internal.ipc.BatchHeader;
import dev.millrace.internal.ipc.SchemaTemplate;
import dev.millrace.rrd.wire.Lz4Block;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the Arrow stream of a manifest from {@link PackedColumn}s, straight into its compression.
 * Built as ordinary columns it would need hundreds of times the memory.
 */
final class ManifestBatch {
  private final int rows;
  private final List<Field> fields = new ArrayList<>();
  private final BatchHeader header = new BatchHeader();
  private final List<Consumer<Lz4Block>> buffers = new ArrayList<>();

  ManifestBatch(int rows) {
    this.rows = rows;
  }

  /** A column of text, whose rows all have a position in a list of UTF-8 values. */
  void addTexts(Field field, PackedColumn positions, List<byte[]> texts, long textBytes) {
    begin(field, null);
    addBuffer(
        4L * (rows + 1),
        out -> {
          long end = 0;
          out.writeNumber(end, Integer.BYTES);
          for (PackedColumn.Cursor cell = positions.cursor(); cell.next(); ) {
            end += texts.get((int) cell.value).length;
            out.writeNumber(end, Integer.BYTES);
          }
        });
    addBuffer(
        textBytes,
        out -> {
          for (PackedColumn.Cursor cell = positions.cursor(); cell.next(); ) {
            out.write(texts.get((int) cell.value));
          }
        });
  }

  /** A column of ids, whose rows all have both halves. */
  void addIds(Field field, PackedColumn nanos, PackedColumn counters) {
    begin(field, null);
    addBuffer(
        16L * rows,
        out -> {
          PackedColumn.Cursor second = counters.cursor();
          for (PackedColumn.Cursor first = nanos.cursor(); first.next() && second.next(); ) {
            out.writeNumber(Long.reverseBytes(first.value), Long.BYTES);
            out.writeNumber(Long.reverseBytes(second.value), Long.BYTES);
          }
        });
  }

  /**
   * A column of flags, counts or times. A flag is true in the rows that have any number. In the
   * other rows, a count is zero and a time is null.
   */
  void add(Field field, PackedColumn values) {
    TypeKind kind = field.type().kind();
    begin(field, kind == TypeKind.BOOL || kind == TypeKind.UINT64 ? null : values);
    if (kind == TypeKind.BOOL) {
      addBits(values);
      return;
    }
    addBuffer(
        8L * rows,
        out -> {
          int next = 0;
          for (PackedColumn.Cursor cell = values.cursor(); cell.next(); next = cell.row + 1) {
            out.writeZeros(8L * (cell.row - next));
            out.writeNumber(cell.value, Long.BYTES);
          }
          out.writeZeros(8L * (rows - next));
        });
  }

  private void begin(Field field, @Nullable PackedColumn valid) {
    fields.add(field);
    header.addNode(rows, valid == null ? 0 : rows - valid.count());
    if (valid == null || valid.count() == rows) {
      addBuffer(0, out -> {});
    } else {
      addBits(valid);
    }
  }

  private void addBits(PackedColumn set) {
    addBuffer(
        (rows + 7L) / 8,
        out -> {
          int at = 0;
          int bits = 0;
          for (PackedColumn.Cursor cell = set.cursor(); cell.next(); bits |= 1 << (cell.row & 7)) {
            if (cell.row >> 3 > at) {
              out.writeNumber(bits, 1);
              out.writeZeros((cell.row >> 3) - at - 1L);
              at = cell.row >> 3;
              bits = 0;
            }
          }
          if (rows > 0) {
            out.writeNumber(bits, 1);
            out.writeZeros((rows + 7L) / 8 - at - 1);
          }
        });
  }

  private void addBuffer(long bytes, Consumer<Lz4Block> contents) {
    header.addBuffer(Limits.check("the size of a message", bytes, Limits.MESSAGE_BYTES));
    buffers.add(contents);
  }

  void writeTo(Lz4Block out) {
    out.write(SchemaTemplate.of(fields, Map.of()));
    out.write(header.toMessage(rows, -1));
    for (Consumer<Lz4Block> buffer : buffers) {
      buffer.accept(out);
      out.writeZeros(-out.plainBytes() & 7);
    }
    // The end of the stream is a message without metadata.
    out.writeNumber(-1, Integer.BYTES);
    out.writeZeros(Integer.BYTES);
  }
}
