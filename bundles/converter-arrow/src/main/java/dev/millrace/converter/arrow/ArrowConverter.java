package dev.millrace.converter.arrow;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TextHints;
import dev.millrace.ipc.ArrowIpcReader;
import dev.millrace.ipc.ArrowIpcWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.service.component.annotations.Component;

/** Arrow's IPC format, as a stream or as a file, compressed or not. */
@Component
public final class ArrowConverter implements DataframeConverter {
  @Override
  public String name() {
    return "arrow";
  }

  @Override
  public List<String> extensions() {
    return List.of("arrow", "arrows", "feather", "ipc");
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    return ArrowIpcReader.recognises(head);
  }

  @Override
  public TableReader open(ByteSource bytes, TextHints hints, Consumer<String> notes) {
    return new ArrowIpcReader(bytes, new BufferCodecs());
  }

  @Override
  public void write(TableReader table, OutputStream out) throws IOException {
    ArrowIpcWriter.writeFile(table, out);
  }
}
