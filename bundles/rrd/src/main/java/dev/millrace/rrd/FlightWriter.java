package dev.millrace.rrd;

import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.rrd.ipc.IpcReader;
import dev.millrace.rrd.ipc.IpcWriter;
import dev.millrace.rrd.wire.ProtoWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns a table into Arrow Flight's FlightData messages. For one thread. */
public final class FlightWriter {
  private final Map<Long, Column> dictionaries = new HashMap<>();
  private byte[] stream = {};

  public Envelope schema(TableSchema schema) {
    byte[] message = ArrowIpcWriter.schemaMessage(schema);
    return new Envelope(
        new ProtoWriter().heading(2, message.length - 8), message, 8, message.length - 8);
  }

  /** A batch, after its dictionaries. The messages are valid until the next call. */
  public List<Envelope> batch(List<Column> columns, byte[] appMetadata) {
    IpcWriter batch = new IpcWriter(new byte[0], columns, dictionaries);
    stream = stream.length >= batch.size() ? stream : new byte[batch.size()];
    batch.copyTo(stream, 0);
    List<Envelope> messages = new ArrayList<>();
    for (int at = 0; at < batch.size() - IpcWriter.END_BYTES; ) {
      byte[] header = Arrays.copyOfRange(stream, at + 8, at + 8 + Bytes.getInt(stream, at + 4));
      int body = (int) IpcReader.bodyBytes(header);
      at += 8 + header.length;
      messages.add(
          new Envelope(
              new ProtoWriter()
                  .bytes(2, header)
                  .bytes(3, appMetadata)
                  .heading(FlightMessages.BODY, body),
              stream,
              at,
              body));
      at += body;
    }
    return messages;
  }
}
