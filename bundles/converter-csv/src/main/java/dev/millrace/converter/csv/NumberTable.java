package dev.millrace.converter.csv;

import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table of nothing but plain numbers, as most large logs are. It gives what {@link CsvTable}
 * would, several times as fast, since it decodes no text and parses on all cores.
 */
final class NumberTable implements TableReader {
  private static final int BLOCKS_AHEAD = Math.min(8, Runtime.getRuntime().availableProcessors());

  private final CsvFile file;
  private final long start;
  private final long size;
  private final int blocks;
  private final boolean[] floats;
  private final Queue<NumberBlock> idle = new ConcurrentLinkedQueue<>();
  private final Queue<ForkJoinTask<Optional<NumberBlock>>> ahead = new ArrayDeque<>();
  private TableSchema schema = new TableSchema(List.of(), Map.of());
  private int begun;
  private @Nullable NumberBlock block;
  private int row;

  private NumberTable(CsvFile file, int width) throws IOException {
    this.file = file;
    this.start = file.firstRowPosition();
    this.size = file.bytes.size();
    this.blocks = Math.toIntExact((size - start + NumberBlock.BYTES - 1) / NumberBlock.BYTES);
    this.floats = new boolean[width];
  }

  /**
   * Reads a file once to find its types. Returns null if it is not a table of plain numbers, or if
   * any value needs the checks of {@link CsvTable}.
   */
  static @Nullable NumberTable of(CsvFile file, TextHints hints) throws IOException {
    ColumnGuess[] columns = file.columns();
    boolean headerIsText =
        file.heading.labels().stream()
            .allMatch(
                line ->
                    line.fields().stream()
                        .anyMatch(name -> !name.isEmpty() && !Line.isValue(name)));
    if (",\t ".indexOf(file.dialect.delimiter()) < 0
        || Boolean.TRUE.equals(hints.decimalComma())
        || !file.extendsAscii()
        || !headerIsText
        || columns.length == 0) {
      return null;
    }
    NumberTable table = new NumberTable(file, columns.length);
    return table.survey(columns, hints) ? table : null;
  }

  private boolean survey(ColumnGuess[] columns, TextHints hints) {
    int[] kinds = new int[columns.length];
    if (blocks == 0
        || !survey(0, kinds)
        || (blocks > 1
            && !IntStream.range(1, blocks).parallel().allMatch(number -> survey(number, kinds)))) {
      return false;
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < kinds.length; i++) {
      floats[i] = (kinds[i] & NumberBlock.FRACTION) != 0;
      int inexact =
          NumberBlock.LONG_WHOLE | (columns[i].isTime(hints) ? NumberBlock.LONG_FRACTION : 0);
      if (kinds[i] == 0 || (floats[i] && (kinds[i] & inexact) != 0)) {
        return false;
      }
      fields.add(columns[i].field(DataType.of(floats[i] ? TypeKind.FLOAT64 : TypeKind.INT64)));
    }
    schema = new TableSchema(fields, Map.of());
    return true;
  }

  private boolean survey(int number, int[] kinds) {
    Optional<NumberBlock> read = read(number, null);
    read.ifPresent(
        seen -> {
          synchronized (this) {
            Arrays.setAll(kinds, i -> kinds[i] | seen.kinds[i]);
          }
          idle.add(seen);
        });
    return read.isPresent();
  }

  private Optional<NumberBlock> read(int number, boolean @Nullable [] types) {
    NumberBlock free =
        Objects.requireNonNullElseGet(
            idle.poll(), () -> new NumberBlock(floats.length, file.dialect.delimiter(), size));
    try {
      return free.read(file.bytes, start + (long) number * NumberBlock.BYTES, number == 0, types)
          ? Optional.of(free)
          : Optional.empty();
    } catch (IOException e) {
      throw new InputException(file.bytes.name(), InputException.describe(e));
    }
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public @Nullable List<Column> next() {
    List<ColumnBuilder> builders =
        schema.fields().stream().map(field -> new ColumnBuilder(field.type())).toList();
    int wanted =
        Math.min(CsvTable.BATCH_ROWS, Math.max(1, CsvTable.BATCH_CHARS / 8 / floats.length));
    int count = 0;
    for (NumberBlock rows; count < wanted && (rows = blockWithRows()) != null; ) {
      int taken = Math.min(wanted - count, rows.rows - row);
      for (int i = 0; i < floats.length; i++) {
        builders.get(i).reserve(wanted);
        rows.copy(i, row, row + taken, builders.get(i));
      }
      row += taken;
      count += taken;
    }
    return count == 0 ? null : builders.stream().map(ColumnBuilder::view).toList();
  }

  private @Nullable NumberBlock blockWithRows() {
    while (block == null || row == block.rows) {
      if (block != null) {
        idle.add(block);
      }
      block = null;
      row = 0;
      while (begun < blocks && ahead.size() < BLOCKS_AHEAD) {
        int number = begun++;
        ForkJoinTask<Optional<NumberBlock>> task = ForkJoinTask.adapt(() -> read(number, floats));
        if (blocks == 1) {
          task.quietlyInvoke();
        } else {
          task.fork();
        }
        ahead.add(task);
      }
      if (ahead.isEmpty()) {
        return null;
      }
      block =
          ahead
              .remove()
              .join()
              .orElseThrow(() -> new InputException(file.bytes.name(), CsvTable.CHANGED));
    }
    return block;
  }
}
