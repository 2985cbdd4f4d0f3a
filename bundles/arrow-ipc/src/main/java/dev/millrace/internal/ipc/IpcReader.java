package dev.millrace.internal.ipc;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.MessageHeader;
import org.jspecify.annotations.Nullable;

/**
 * Reads an Arrow IPC stream as far as its first record batch.
 *
 * <pre>
 * message:  0xFFFFFFFF | metadata size: int32 | metadata: FlatBuffer | body
 * stream:   schema message | dictionary batches | record batch | ...
 * </pre>
 */
public final class IpcReader {
  private final byte[] bytes;
  private final int end;
  private final boolean mayKeep;
  private final Flat schemaFlat;
  private final int schemaTable;

  /** Null where compressed buffers are refused. */
  private @Nullable Unpacker unpacker;

  // The current message.
  private Flat flat;
  private byte headerType;
  private int header;
  private int bodyAt;
  private int next;

  /**
   * Reads the schema message's frame.
   *
   * @param mayKeep whether columns may go on using the array; if not, they get a copy of the body
   */
  public IpcReader(byte[] bytes, int at, int length, boolean mayKeep) {
    this.bytes = bytes;
    this.end = at + length;
    this.mayKeep = mayKeep;
    this.next = at;
    this.flat = advance();
    if (headerType != MessageHeader.Schema) {
      throw new MalformedDataException("the Arrow stream does not begin with a schema");
    }
    if (flat.number(header, 0, 2, 0) != 0) {
      throw new MalformedDataException("the Arrow stream is big-endian");
    }
    schemaFlat = flat;
    schemaTable = header;
  }

  /** Opens a single message of a stream whose schema was read earlier. */
  private IpcReader(byte[] message, Unpacker unpacker) {
    this.bytes = message;
    this.end = message.length;
    this.mayKeep = true;
    this.flat = advance();
    this.schemaFlat = flat;
    this.schemaTable = Flat.ABSENT;
    this.unpacker = unpacker;
  }

  /** How long the body is that follows a message's metadata. */
  public static long bodyBytes(byte[] metadata) {
    Flat message = new Flat(metadata, 0, metadata.length);
    return Limits.check(
        "the size of a batch", message.number(message.root(), 3, 8, 0), Limits.MESSAGE_BYTES);
  }

  /**
   * Reads one message of a longer stream. The columns go on using the array. If the message is a
   * dictionary, this puts it into the map and returns null.
   */
  public static Column @Nullable [] readMessage(
      byte[] message, IpcSchema schema, Map<Long, Column> dictionaries, Unpacker unpacker) {
    IpcReader reader = new IpcReader(message, unpacker);
    if (reader.headerType != MessageHeader.DictionaryBatch) {
      return reader.readColumns(schema, dictionaries);
    }
    reader.readDictionary(schema, dictionaries);
    return null;
  }

  /** Reads the schema and the first record batch. */
  public Table readTable() {
    IpcSchema schema = readSchema();
    return new Table(
        new TableSchema(schema.fields(), readMetadata()), List.of(List.of(readBatch(schema))));
  }

  /** The schema's own metadata. */
  public Map<String, String> readMetadata() {
    return new SchemaReader(schemaFlat).metadata(metadataVector());
  }

  private Flat advance() {
    int at = end - next >= 8 && Bytes.getInt(bytes, next) == -1 ? next + 4 : next;
    int size = end - at < 4 ? 0 : Bytes.getInt(bytes, at);
    if (size <= 0 || size > end - at - 4) {
      throw new MalformedDataException("the Arrow stream ends before its record batch");
    }
    bodyAt = at + 4 + size;
    Flat message = new Flat(bytes, at + 4, bodyAt);
    int root = message.root();
    headerType = (byte) message.number(root, 1, 1, 0);
    header = message.reference(root, 2);
    long bodyBytes = message.number(root, 3, 8, 0);
    if (header == Flat.ABSENT || bodyBytes < 0 || bodyBytes > end - bodyAt) {
      throw new MalformedDataException("an Arrow message is incomplete");
    }
    next = bodyAt + (int) bodyBytes;
    return message;
  }

  /** The unparsed schema message, for callers that recognise a known schema by its bytes. */
  public Flat schemaFlat() {
    return schemaFlat;
  }

  /** Where the body of the message that was read last begins in the array. */
  public int bodyAt() {
    return bodyAt;
  }

  /** In {@link #schemaFlat}, the vector of fields. */
  public int fieldsVector() {
    return schemaFlat.reference(schemaTable, 1);
  }

  /** In {@link #schemaFlat}, the vector of the schema's own keys (slot 0) and values (slot 1). */
  public int metadataVector() {
    return schemaFlat.reference(schemaTable, 2);
  }

  public IpcSchema readSchema() {
    return readFields(fieldsVector());
  }

  /** Reads nothing but the {@link #fieldsVector} and what it refers to. */
  public IpcSchema readFields(int vector) {
    return new SchemaReader(schemaFlat).read(vector);
  }

  /** Reads the first record batch, as one column per field, all of one length. */
  public Column[] readBatch(IpcSchema schema) {
    Map<Long, Column> dictionaries = schema.dictionaryIds().isEmpty() ? Map.of() : new HashMap<>();
    for (flat = advance(); headerType == MessageHeader.DictionaryBatch; flat = advance()) {
      readDictionary(schema, dictionaries);
    }
    return readColumns(schema, dictionaries);
  }

  private Column[] readColumns(IpcSchema schema, Map<Long, Column> dictionaries) {
    if (headerType != MessageHeader.RecordBatch) {
      throw new MalformedDataException("the Arrow stream has no record batch");
    }
    BatchReader batch = body(header, schema, dictionaries, mayKeep);
    long rows = flat.number(header, 0, 8, 0);
    Column[] columns = new Column[schema.fields().size()];
    for (int i = 0; i < columns.length; i++) {
      Field field = schema.fields().get(i);
      try {
        columns[i] = batch.read(field.type());
      } catch (MalformedDataException e) {
        throw new MalformedDataException("column '" + field.name() + "': " + e.getMessage());
      }
      if (columns[i].length() != rows) {
        throw new MalformedDataException(
            "column '%s' has %d values for %d rows"
                .formatted(field.name(), columns[i].length(), rows));
      }
    }
    return columns;
  }

  private void readDictionary(IpcSchema schema, Map<Long, Column> dictionaries) {
    long id = flat.number(header, 0, 8, 0);
    for (Map.Entry<DataType, Long> user : schema.dictionaryIds().entrySet()) {
      if (user.getValue() == id) {
        DataType type = user.getKey().element();
        Column values = body(flat.reference(header, 1), schema, dictionaries, true).read(type);
        Column earlier = flat.flag(header, 2) ? dictionaries.get(id) : null;
        // Copied, because chunks share their dictionary long after its message is gone.
        ColumnBuilder copy = new ColumnBuilder(type);
        for (Column part : earlier == null ? List.of(values) : List.of(earlier, values)) {
          if (!part.type().equals(type) || !copy.accepts(part)) {
            throw new MalformedDataException("Arrow dictionary " + id + " cannot be extended");
          }
          copy.append(part, 0, part.length());
        }
        dictionaries.put(id, copy.build());
        return;
      }
    }
    throw new MalformedDataException("Arrow dictionary " + id + " belongs to no field");
  }

  private BatchReader body(
      int batch, IpcSchema schema, Map<Long, Column> dictionaries, boolean inPlace) {
    if (flat.reference(batch, 3) != Flat.ABSENT) {
      if (unpacker == null) {
        throw new MalformedDataException(
            "the Arrow buffers are compressed, which Rerun never writes");
      }
      try {
        byte[] plain = unpacker.unpack(flat, batch, bodyAt, next);
        return new BatchReader(flat, batch, plain, 0, plain.length, schema, dictionaries);
      } catch (IOException e) {
        throw new MalformedDataException("a compressed buffer is damaged");
      }
    }
    byte[] body = inPlace ? bytes : Arrays.copyOfRange(bytes, bodyAt, next);
    return new BatchReader(
        flat, batch, body, inPlace ? bodyAt : 0, next - bodyAt, schema, dictionaries);
  }
}
