package dev.millrace.ipc;

import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.internal.ipc.BatchFramer;
import dev.millrace.internal.ipc.FileFooter;
import dev.millrace.internal.ipc.IpcWriter;
import dev.millrace.internal.ipc.SchemaTemplate;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** Writes a table in Arrow's IPC format, without compression. */
public final class ArrowIpcWriter {
  private ArrowIpcWriter() {}

  /** Encodes a schema as an IPC message, which is how a stream begins. */
  public static byte[] schemaMessage(TableSchema schema) {
    return SchemaTemplate.of(schema.fields(), schema.metadata());
  }

  /**
   * Writes the table's remaining batches as a stream. It closes neither the table nor the output.
   */
  public static void writeStream(TableReader table, OutputStream out) throws IOException {
    write(table, false, out);
  }

  /**
   * Writes the table's remaining batches as a file, which is a stream followed by an index of its
   * batches. It closes neither the table nor the output.
   *
   * @throws IllegalArgumentException if a column is dictionary-encoded. A table's dictionaries may
   *     change from batch to batch, and only a stream allows that.
   */
  public static void writeFile(TableReader table, OutputStream out) throws IOException {
    refuseDictionaries(table.schema().fields());
    write(table, true, out);
  }

  private static void refuseDictionaries(List<Field> fields) {
    for (Field field : fields) {
      if (field.type().kind() == TypeKind.DICTIONARY) {
        throw new IllegalArgumentException(
            "the field '"
                + field.name()
                + "' has a dictionary, so it can only be written to a stream");
      }
      refuseDictionaries(field.type().children());
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // a frame begins its array
  private static void write(TableReader table, boolean asFile, OutputStream out)
      throws IOException {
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
