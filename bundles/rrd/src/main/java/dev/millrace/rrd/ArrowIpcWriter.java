package dev.millrace.rrd;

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
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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

  /** A batch as it follows the schema in a stream, after its dictionaries. */
  public static ByteBuffer batchMessages(List<Column> batch) {
    byte[] stream = new IpcWriter(new byte[0], batch).toBytes();
    return ByteBuffer.wrap(stream, 0, stream.length - IpcWriter.END_BYTES);
  }

  /** Writes a file, or else only its stream. */
  public static void write(TableReader table, boolean asFile, OutputStream out) throws IOException {
    byte[] schema = schemaMessage(table.schema());
    out.write(ArrowIpcReader.FILE_MAGIC, 0, asFile ? ArrowIpcReader.FILE_MAGIC.length : 0);
    out.write(schema);
    FileFooter footer = new FileFooter(ArrowIpcReader.FILE_MAGIC.length + (long) schema.length);
    byte[] buffer = {};
    Map<Long, Column> dictionaries = new HashMap<>();
    for (List<Column> columns = table.next(); columns != null; columns = table.next()) {
      IpcWriter batch = new IpcWriter(new byte[0], columns, dictionaries);
      buffer = buffer.length >= batch.size() ? buffer : new byte[batch.size()];
      batch.copyTo(buffer, 0);
      int length = batch.size() - IpcWriter.END_BYTES;
      out.write(buffer, 0, length);
      footer.add(8 + Bytes.getInt(buffer, 4), length);
    }
    out.write(new IpcWriter(new byte[0], List.of()).toBytes());
    if (asFile) {
      out.write(footer.toBytes(table.schema().fields(), table.schema().metadata()));
      out.write(ArrowIpcReader.FILE_MAGIC, 0, 6);
    }
  }
}
