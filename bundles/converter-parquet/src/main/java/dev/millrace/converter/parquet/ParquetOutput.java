package dev.millrace.converter.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.ipc.ArrowIpcWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Writes a table of plain types, row by row, with Snappy. */
final class ParquetOutput extends WriteSupport<Integer> {
  private static final long ROW_GROUP_BYTES = 32 << 20;

  private final TableSchema schema;
  private final WriteContext context;

  /** The columns in which a fixed-size list has been missing. */
  private final BitSet gaps = new BitSet();

  private List<Column> batch = List.of();
  private @Nullable RecordConsumer consumer;

  private ParquetOutput(TableSchema schema) {
    this.schema = schema;
    if (schema.fields().isEmpty()) {
      throw new MalformedDataException("the result has no columns, and Parquet needs at least one");
    }
    ParquetTypes.requireDistinct(schema.fields());
    List<Type> fields = new ArrayList<>();
    for (Field field : schema.fields()) {
      try {
        fields.add(ParquetTypes.of(field.name(), field));
      } catch (MalformedDataException e) {
        throw refusal(field, e);
      }
    }
    context = new WriteContext(new MessageType("schema", fields), Map.of());
  }

  private static MalformedDataException refusal(Field column, MalformedDataException cause) {
    return new MalformedDataException(
        "column '"
            + column.name()
            + "': "
            + cause.getMessage()
            + "; leave it out with ‹contents› or ‹select›, or use ‹format› arrow, which holds every type");
  }

  static void write(TableReader table, OutputStream out) throws IOException {
    ParquetOutput output = new ParquetOutput(table.schema());
    try (ParquetWriter<Integer> writer =
        output.new Builder(new Target(out))
            .withConf(new PlainParquetConfiguration())
            .withCodecFactory(new Codecs())
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .build()) {
      for (List<Column> columns = table.next(); columns != null; columns = table.next()) {
        output.batch = columns;
        for (int i = 0; i < columns.size(); i++) {
          if (FixedLists.hasGap(columns.get(i))) {
            output.gaps.set(i);
          }
        }
        for (int row = 0; row < columns.get(0).length(); row++) {
          writer.write(row);
        }
      }
    }
  }

  @Override
  @SuppressWarnings("deprecation") // abstract, although the library no longer calls it
  public WriteContext init(Configuration unused) {
    return context;
  }

  @Override
  public WriteContext init(ParquetConfiguration unused) {
    return context;
  }

  @Override
  public void prepareForWrite(RecordConsumer records) {
    consumer = records;
  }

  @Override
  public void write(Integer row) {
    RecordConsumer out = requireNonNull(consumer);
    out.startMessage();
    for (int i = 0; i < batch.size(); i++) {
      Field column = schema.fields().get(i);
      try {
        field(out, column.name(), i, batch.get(i), row);
      } catch (MalformedDataException e) {
        throw refusal(column, e);
      }
    }
    out.endMessage();
  }

  /** The Arrow schema goes into the footer, by when it is known which columns have gaps. */
  @Override
  public FinalizedWriteContext finalizeWrite() {
    List<Field> fields = new ArrayList<>(schema.fields());
    gaps.stream().forEach(i -> fields.set(i, FixedLists.loosened(fields.get(i))));
    return new FinalizedWriteContext(
        Map.of(
            ParquetConverter.ARROW_SCHEMA,
            Base64.getEncoder()
                .encodeToString(
                    ArrowIpcWriter.schemaMessage(new TableSchema(fields, schema.metadata())))));
  }

  private static void field(RecordConsumer out, String name, int index, Column column, int row) {
    if (column.resolve(row) != null) {
      out.startField(name, index);
      value(out, column, row);
      out.endField(name, index);
    }
  }

  private static void value(RecordConsumer out, Column column, int row) {
    DataType type = column.type();
    if (type.children().isEmpty()) {
      primitive(out, column, row);
      return;
    }
    out.startGroup();
    for (int i = 0; type.kind() == TypeKind.STRUCT && i < type.children().size(); i++) {
      field(out, type.children().get(i).name(), i, column.child(i), row);
    }
    if (type.kind() != TypeKind.STRUCT && column.end(row) > column.start(row)) {
      String repeated = type.kind() == TypeKind.MAP ? "key_value" : "list";
      out.startField(repeated, 0);
      for (int item = column.start(row); item < column.end(row); item++) {
        if (type.kind() == TypeKind.MAP) {
          value(out, column.child(0), item);
        } else {
          out.startGroup();
          field(out, "element", 0, column.child(0), item);
          out.endGroup();
        }
      }
      out.endField(repeated, 0);
    }
    out.endGroup();
  }

  private static void primitive(RecordConsumer out, Column column, int row) {
    switch (ParquetTypes.physical(column.type())) {
      case BOOLEAN -> out.addBoolean(column.getBoolean(row));
      case INT32 -> out.addInteger((int) ParquetTypes.stored(column.type(), column.getLong(row)));
      case INT64 -> out.addLong(ParquetTypes.stored(column.type(), column.getLong(row)));
      case FLOAT -> out.addFloat((float) column.getDouble(row));
      case DOUBLE -> out.addDouble(column.getDouble(row));
      default -> {
        ByteBuffer value = column.getBytes(row);
        byte[] bytes = new byte[value.remaining()];
        boolean bigEndian = column.type().kind() == TypeKind.DECIMAL;
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] = value.get(bigEndian ? bytes.length - 1 - i : i);
        }
        out.addBinary(Binary.fromConstantByteArray(bytes));
      }
    }
  }

  private final class Builder extends ParquetWriter.Builder<Integer, Builder> {
    Builder(OutputFile file) {
      super(file);
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // abstract, although the library no longer calls it
    protected WriteSupport<Integer> getWriteSupport(Configuration unused) {
      return ParquetOutput.this;
    }

    @Override
    protected WriteSupport<Integer> getWriteSupport(ParquetConfiguration unused) {
      return ParquetOutput.this;
    }
  }

  /** A stream that stays open. */
  private static final class Target extends PositionOutputStream implements OutputFile {
    private final OutputStream out;
    private long position;

    Target(OutputStream out) {
      this.out = out;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int at, int length) throws IOException {
      out.write(bytes, at, length);
      position += length;
    }

    @Override
    public PositionOutputStream create(long blockSize) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
