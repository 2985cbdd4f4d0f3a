package dev.millrace.internal.rrd;

import dev.millrace.api.table.Table;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.PlainTypes;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.internal.ipc.IpcWriter;
import dev.millrace.rrd.wire.Payload;
import dev.millrace.rrd.wire.ProtoReader;
import dev.millrace.rrd.wire.ProtoWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The message of Rerun's {@code WriteTable} and {@code ReadTables} calls: a table's name, and one
 * batch.
 */
public record TableMessage(String name, Table table) {
  /**
   * Decodes the message.
   *
   * @throws MillraceException if it is damaged, or larger than {@code maxBytes} uncompressed
   */
  public static TableMessage read(byte[] message, int maxBytes) {
    String name = null;
    Payload payload = null;
    for (ProtoReader fields = new ProtoReader(message, 0, message.length); fields.next(); ) {
      if (fields.field() == 1) {
        name = fields.unwrapped().string();
      } else if (fields.field() == 2) {
        payload = Payload.readPart(fields.message());
      }
    }
    Payload part = ProtoReader.required(payload, "table");
    byte[] stream =
        part.unpack(new byte[Limits.check("the size of the table", part.streamBytes(), maxBytes)]);
    return new TableMessage(
        ProtoReader.required(name, "table id"),
        new IpcReader(stream, 0, stream.length, true).readTable());
  }

  /**
   * Encodes the message. Several batches are joined into one, without dictionary encoding, because
   * their dictionaries may differ.
   */
  public byte[] toBytes() {
    List<Field> fields = new ArrayList<>(table.schema().fields());
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      if (table.batches().size() == 1) {
        columns.add(table.batches().get(0).get(i));
        continue;
      }
      Field field = fields.get(i);
      ColumnBuilder joined = new ColumnBuilder(PlainTypes.of(field.type()));
      for (List<Column> batch : table.batches()) {
        PlainTypes.append(joined, batch.get(i), 0, batch.get(i).length());
      }
      columns.add(joined.view());
      fields.set(i, new Field(field.name(), columns.get(i).type(), true, field.metadata()));
    }
    ProtoWriter message =
        new ProtoWriter()
            .message(1, new ProtoWriter().string(1, name))
            .message(
                2,
                Payload.of(IpcWriter.write(fields, table.schema().metadata(), columns)).toPart());
    return Arrays.copyOf(message.array(), message.size());
  }

  /**
   * Encodes one of a hub's kept tables for a viewer. If a message cannot carry the table, this
   * warns and returns empty.
   */
  public static Optional<byte[]> forViewer(TableStore.Entry entry, Consumer<String> warnings) {
    try {
      return Optional.of(new TableMessage(entry.name(), entry.table()).toBytes());
    } catch (MillraceException e) {
      warnings.accept("table '" + entry.name() + "' cannot be sent to a viewer: " + e.getMessage());
      return Optional.empty();
    }
  }
}
