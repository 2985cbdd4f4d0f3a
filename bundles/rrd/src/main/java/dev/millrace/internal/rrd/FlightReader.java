package dev.millrace.internal.rrd;

import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.internal.ipc.IpcSchema;
import dev.millrace.internal.ipc.Unpacker;
import dev.millrace.ipc.ArrowIpcReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a table from Arrow Flight's FlightData messages, checking all of it. */
public final class FlightReader implements TableReader {
  private final Supplier<byte @Nullable []> messages;
  private final Map<Long, Column> dictionaries = new HashMap<>();
  private final Unpacker unpacker;
  private final IpcSchema fields;
  private final TableSchema schema;

  /**
   * Reads the schema.
   *
   * @param first the first message, if the caller has received it already
   * @param messages returns each further message, and null at the end
   */
  public FlightReader(byte @Nullable [] first, Supplier<byte @Nullable []> messages) {
    this(first, messages, ArrowIpcReader.UNCOMPRESSED, Limits.MESSAGE_BYTES);
  }

  /**
   * Reads the schema of a table whose batches may be compressed, and may each be up to {@code
   * maxBytes} uncompressed.
   */
  public FlightReader(
      byte @Nullable [] first,
      Supplier<byte @Nullable []> messages,
      ArrowIpcReader.Codecs codecs,
      int maxBytes) {
    this.messages = messages;
    this.unpacker = new Unpacker(codecs::open, maxBytes);
    byte[] start = first == null ? null : FlightMessages.arrowIn(first);
    start = start != null ? start : nextArrow();
    if (start == null) {
      throw new MalformedDataException("the stream has no schema");
    }
    IpcReader reader = new IpcReader(start, 0, start.length, true);
    fields = reader.readSchema();
    schema = new TableSchema(fields.fields(), reader.readMetadata());
  }

  private byte @Nullable [] nextArrow() {
    for (byte[] data = messages.get(); data != null; data = messages.get()) {
      byte[] arrow = FlightMessages.arrowIn(data);
      if (arrow != null) {
        return arrow;
      }
    }
    return null;
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public @Nullable List<Column> next() {
    for (byte[] message = nextArrow(); message != null; message = nextArrow()) {
      Column[] columns = IpcReader.readMessage(message, fields, dictionaries, unpacker);
      if (columns != null) {
        return List.of(columns);
      }
    }
    return null;
  }
}
