package dev.millrace.internal.rrd;

import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.internal.ipc.BatchFramer;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.ipc.ArrowIpcWriter;
import dev.millrace.rrd.wire.ProtoWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Turns a table into Arrow Flight's FlightData messages. For one thread. */
public final class FlightWriter {
  private final BatchFramer framer = new BatchFramer();

  public Envelope schema(TableSchema schema) {
    byte[] message = ArrowIpcWriter.schemaMessage(schema);
    return new Envelope(
        new ProtoWriter().heading(2, message.length - 8), message, 8, message.length - 8);
  }

  /**
   * Encodes a batch, preceded by its changed dictionaries. The messages are valid until the next
   * call.
   */
  @SuppressWarnings("ByteBufferBackingArray") // a frame begins its array
  public List<Envelope> batch(List<Column> columns, byte[] appMetadata) {
    ByteBuffer batch = framer.frame(columns);
    byte[] stream = batch.array();
    List<Envelope> messages = new ArrayList<>();
    for (int at = 0; at < batch.limit(); ) {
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
