package dev.millrace.converter.parquet;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.ipc.ArrowIpcReader;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file one row group at a time. It holds that group's pages in memory, still compressed.
 */
final class ParquetTable extends RecordMaterializer<Boolean> implements TableReader {
  private static final int BATCH_ROWS = 8192;
  private static final long BATCH_BYTES = 4 << 20;

  private final ByteSource source;
  private final String name;
  private final ParquetFileReader file;
  private final MessageColumnIO columns;
  private final Node.Group root;

  /** By the place of their fields. */
  private final Map<Integer, NumberColumn> numbers = new TreeMap<>();

  /** The places of the other fields, which are read as records. */
  private final int[] others;

  private final TableSchema schema;
  private List<ColumnBuilder> builders = List.of();
  private @Nullable RecordReader<Boolean> records;
  private int nextGroup;
  private long rowsLeft;
  private long rowsRead;

  static ParquetTable open(ByteSource bytes) {
    ParquetFileReader file;
    try {
      file =
          new ParquetFileReader(
              new SourceFile(bytes),
              ParquetReadOptions.builder(new PlainParquetConfiguration())
                  .withCodecFactory(new Codecs())
                  .usePageChecksumVerification(true)
                  .build());
    } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
      if (e instanceof OutOfMemoryError full && !StatedSizes.heapHasRoom()) {
        throw full;
      }
      throw new InputException(
          bytes.name(),
          "cannot be read as Parquet: its footer is missing or damaged; was it written to its end?");
    }
    try {
      StatedSizes.check(file.getFooter(), bytes.size());
      return new ParquetTable(bytes, file);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw new InputException(
          bytes.name(),
          "cannot be read as Parquet: "
              + (e instanceof MillraceException
                  ? e.getMessage()
                  : "the schema in its footer is damaged"));
    }
  }

  private ParquetTable(ByteSource source, ParquetFileReader file) {
    this.source = source;
    this.name = source.name();
    this.file = file;
    FileMetaData about = file.getFooter().getFileMetaData();
    TableSchema arrow = arrowSchema(about.getKeyValueMetaData().get(ParquetConverter.ARROW_SCHEMA));
    MessageType stored = about.getSchema();
    Node.Group all = new Node.Group(stored, DataType.struct(arrow.fields()), row -> {});
    schema = new TableSchema(all.fields, arrow.metadata());
    boolean distinct = all.fields.stream().map(Field::name).distinct().count() == all.fields.size();
    for (int i = 0; distinct && i < stored.getFieldCount(); i++) {
      NumberColumn column =
          NumberColumn.of(file.getFooter(), stored.getType(i), all.getConverter(i));
      if (column != null) {
        numbers.put(i, column);
      }
    }
    others =
        IntStream.range(0, stored.getFieldCount()).filter(i -> !numbers.containsKey(i)).toArray();
    MessageType rest =
        new MessageType(stored.getName(), IntStream.of(others).mapToObj(stored::getType).toList());
    root =
        new Node.Group(
            rest,
            arrow.fields().size() != all.fields.size()
                ? null
                : DataType.struct(IntStream.of(others).mapToObj(arrow.fields()::get).toList()),
            this::addRow);
    columns = new ColumnIOFactory(about.getCreatedBy()).getColumnIO(rest, stored);
  }

  private TableSchema arrowSchema(@Nullable String encoded) {
    return encoded == null
        ? new TableSchema(List.of(), Map.of())
        : ArrowIpcReader.readSchema(Base64.getDecoder().decode(encoded));
  }

  private void addRow(List<@Nullable Object> values) {
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) instanceof Long whole) {
        builders.get(others[i]).addLong(whole);
      } else if (values.get(i) instanceof Double fraction) {
        builders.get(others[i]).addDouble(fraction);
      } else {
        Values.add(builders.get(others[i]), values.get(i));
      }
    }
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public @Nullable List<Column> next() {
    builders = schema.fields().stream().map(field -> new ColumnBuilder(field.type())).toList();
    int rows = 0;
    try {
      // The size is checked at each power of two, since a row may be of any size.
      for (int goal =
              others.length == 0
                  ? Math.max(
                      1,
                      Integer.highestOneBit((int) (BATCH_BYTES / 8 / Math.max(1, numbers.size()))))
                  : 1;
          rows < BATCH_ROWS && hasRow(); ) {
        int count = (int) Math.min(rowsLeft, Math.min(goal, BATCH_ROWS) - rows);
        for (Map.Entry<Integer, NumberColumn> column : numbers.entrySet()) {
          column.getValue().read(count, builders.get(column.getKey()));
        }
        for (int end = rows + count;
            records != null && rows < end;
            rows++, rowsLeft--, rowsRead++) {
          records.read();
        }
        if (records == null) {
          rows += count;
          rowsLeft -= count;
          rowsRead += count;
        }
        if (rows == goal && bytes(rows) >= BATCH_BYTES) {
          break;
        }
        goal *= rows == goal ? 2 : 1;
      }
    } catch (IOException | RuntimeException e) {
      Throwable cause = e.getCause() instanceof MillraceException ? e.getCause() : e;

      throw unreadable(Objects.requireNonNullElse(cause.getMessage(), "a page is damaged"));
    } catch (OutOfMemoryError e) {
      if (!StatedSizes.heapHasRoom()) {
        throw e;
      }
      throw unreadable("a page is damaged, or has more values than fit in memory");
    }
    return rows == 0 ? null : builders.stream().map(ColumnBuilder::view).toList();
  }

  private InputException unreadable(String cause) {
    return new InputException(
        name, "row " + (rowsRead + 1) + ": cannot be read as Parquet: " + cause);
  }

  private long bytes(int rows) {
    return builders.stream().mapToLong(builder -> builder.view().bytes(0, rows)).sum();
  }

  private boolean hasRow() throws IOException {
    while (rowsLeft == 0) {
      records = null;
      // Rows without columns take no bytes, so a file could claim any number of them.
      if (schema.fields().isEmpty() || nextGroup == file.getRowGroups().size()) {
        return false;
      }
      BlockMetaData group = file.getRowGroups().get(nextGroup++);
      if (group.getRowCount() == 0) {
        continue;
      }
      StatedSizes.checkPages(group, source);
      PageReadStore pages = file.readRowGroup(nextGroup - 1);
      rowsLeft = pages.getRowCount();
      records = others.length == 0 ? null : columns.getRecordReader(pages, this);
      for (NumberColumn column : numbers.values()) {
        column.begin(pages);
      }
    }
    return true;
  }

  @Override
  public Boolean getCurrentRecord() {
    return true;
  }

  @Override
  public GroupConverter getRootConverter() {
    return root;
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new InputException(name, InputException.describe(e));
    }
  }
}
