package dev.millrace.converter.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.ipc.ArrowIpcReader;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.jspecify.annotations.Nullable;

/** Reads a file one row group at a time, which it holds as it is in the file. */
final class ParquetTable extends RecordMaterializer<Boolean> implements TableReader {
  private static final int BATCH_ROWS = 8192;
  private static final long BATCH_BYTES = 4 << 20;

  private final String name;
  private final ParquetFileReader file;
  private final MessageColumnIO columns;
  private final Node.Group root;
  private final TableSchema schema;
  private List<ColumnBuilder> builders = List.of();
  private @Nullable RecordReader<Boolean> records;
  private long rowsLeft;
  private long rowsRead;

  ParquetTable(ByteSource bytes) {
    name = bytes.name();
    try {
      file =
          new ParquetFileReader(
              new SourceFile(bytes),
              ParquetReadOptions.builder(new PlainParquetConfiguration())
                  .withCodecFactory(new Codecs())
                  .usePageChecksumVerification(true)
                  .build());
    } catch (IOException | RuntimeException e) {
      throw new InputException(
          name,
          "cannot be read as Parquet: its footer is missing or damaged; was it written to its end?");
    }
    FileMetaData about = file.getFooter().getFileMetaData();
    TableSchema arrow = arrowSchema(about.getKeyValueMetaData().get(ParquetConverter.ARROW_SCHEMA));
    root = new Node.Group(about.getSchema(), DataType.struct(arrow.fields()), this::addRow);
    columns = new ColumnIOFactory(about.getCreatedBy()).getColumnIO(about.getSchema());
    schema = new TableSchema(root.fields, arrow.metadata());
  }

  private TableSchema arrowSchema(@Nullable String encoded) {
    return encoded == null
        ? new TableSchema(List.of(), Map.of())
        : ArrowIpcReader.readSchema(Base64.getDecoder().decode(encoded));
  }

  private void addRow(List<@Nullable Object> values) {
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) instanceof Long whole) {
        builders.get(i).addLong(whole);
      } else if (values.get(i) instanceof Double fraction) {
        builders.get(i).addDouble(fraction);
      } else {
        Values.add(builders.get(i), values.get(i));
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
      for (;
          rows < BATCH_ROWS
              && (Integer.bitCount(rows) != 1 || bytes(rows) < BATCH_BYTES)
              && hasRow();
          rows++, rowsLeft--, rowsRead++) {
        requireNonNull(records).read();
      }
    } catch (IOException | RuntimeException e) {
      Throwable cause = e.getCause() instanceof MillraceException ? e.getCause() : e;

      throw new InputException(
          name, "row " + (rowsRead + 1) + ": cannot be read as Parquet: " + cause.getMessage());
    }
    return rows == 0 ? null : builders.stream().map(ColumnBuilder::view).toList();
  }

  private long bytes(int rows) {
    return builders.stream().mapToLong(builder -> builder.view().bytes(0, rows)).sum();
  }

  private boolean hasRow() throws IOException {
    while (rowsLeft == 0) {
      records = null;
      PageReadStore pages = file.readNextRowGroup();
      if (pages == null) {
        return false;
      }
      rowsLeft = pages.getRowCount();
      records = columns.getRecordReader(pages, this);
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
