package dev.millrace.internal.rrd;

import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.rrd.ipc.FileFooter;
import dev.millrace.rrd.ipc.IpcWriter;
import dev.millrace.rrd.ipc.SchemaTemplate;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Writes a table in Arrow's IPC format. A file, which is a stream between a magic and a footer,
 * must have no dictionaries.
 */
public final class ArrowIpcWriter {
  private ArrowIpcWriter() {}

  /** A schema as the first message of a stream. */
  public static byte[] schemaMessage(TableSchema schema) {
    return SchemaTemplate.of(schema.fields(), schema.metadata());
  }

  /** Writes a file, or else only its stream. */
  @SuppressWarnings("ByteBufferBackingArray") // a frame begins its array
  public static void write(TableReader table, boolean asFile, OutputStream out) throws IOException {
    byte[] schema = schemaMessage(table.schema());
    out.write(ArrowIpcReader.FILE_MAGIC, 0, asFile ? ArrowIpcReader.FILE_MAGIC.length : 0);
    out.write(schema);
    FileFooter footer = new FileFooter(ArrowIpcReader.FILE_MAGIC.length + (long) schema.length);
    BatchFramer framer = new BatchFramer();
    for (List<Column> columns = table.next(); columns != null; columns = table.next()) {
      ByteBuffer batch = framer.frame(columns);
      out.write(batch.array(), 0, batch.limit());
      footer.add(8 + Bytes.getInt(batch.array(), 4), batch.limit());
    }
    out.write(new IpcWriter(new byte[0], List.of()).toBytes());
    if (asFile) {
      out.write(footer.toBytes(table.schema().fields(), table.schema().metadata()));
      out.write(ArrowIpcReader.FILE_MAGIC, 0, 6);
    }
  }
}
