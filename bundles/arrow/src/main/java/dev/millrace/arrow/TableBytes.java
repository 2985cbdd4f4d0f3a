package dev.millrace.arrow;

import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.internal.ipc.BatchFramer;
import dev.millrace.ipc.ArrowIpcWriter;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.List;

/** A table as an Arrow stream, which is made as it is read. */
final class TableBytes implements ReadableByteChannel {
  private final TableReader table;
  private final BatchFramer framer = new BatchFramer();
  private ByteBuffer message;
  private boolean open = true;

  TableBytes(TableReader table) {
    this.table = table;
    this.message = ByteBuffer.wrap(ArrowIpcWriter.schemaMessage(table.schema()));
  }

  @Override
  public int read(ByteBuffer target) {
    if (!message.hasRemaining()) {
      List<Column> batch = table.next();
      if (batch == null) {
        return -1;
      }
      message = framer.frame(batch);
    }
    int count = Math.min(message.remaining(), target.remaining());
    target.put(message.slice(message.position(), count));
    message.position(message.position() + count);
    return count;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() {
    open = false;
    table.close();
  }
}
