package dev.millrace.internal.ipc;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Field;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.MetadataVersion;

/** The footer of an Arrow file: its schema again, and where each batch is. */
public final class FileFooter {
  private record Batch(long offset, int metadataBytes, int bodyBytes) {}

  private final Deque<Batch> batches = new ArrayDeque<>();
  private long position;

  /** Takes the offset in the file at which the first batch begins. */
  public FileFooter(long position) {
    this.position = position;
  }

  public void add(int metadataBytes, int bytes) {
    batches.push(new Batch(position, metadataBytes, bytes - metadataBytes));
    position += bytes;
  }

  /** Returns the footer, followed by its length. */
  public byte[] toBytes(List<Field> fields, Map<String, String> metadata) {
    FlatBufferBuilder out = new FlatBufferBuilder();
    int schema = new SchemaWriter(out).write(fields, metadata);
    Footer.startRecordBatchesVector(out, batches.size());
    batches.forEach(
        batch -> Block.createBlock(out, batch.offset, batch.metadataBytes, batch.bodyBytes));
    int blocks = out.endVector();
    out.finish(Footer.createFooter(out, MetadataVersion.V5, schema, 0, blocks, 0));
    byte[] footer = Arrays.copyOf(out.sizedByteArray(), out.offset() + 4);
    Bytes.putInt(footer, out.offset(), out.offset());
    return footer;
  }
}
