package dev.millrace.sdk.delivery;

import dev.millrace.api.store.Message;
import dev.millrace.rrd.RrdWriter;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes an .rrd file or stream. It uses a {@code java.io} stream because an interrupt would close
 * a channel.
 */
final class FileSink implements Sink {
  private final String name;
  private final OutputStream target;
  private final OutputStream out;
  private final @Nullable Path file;
  private @Nullable RrdWriter writer;
  private boolean nameSynced;
  private boolean broken;

  /** If a path is given, closing the sink also closes the stream. */
  FileSink(String name, OutputStream target, @Nullable Path file) {
    this.name = name;
    this.target = target;
    this.out = new BufferedOutputStream(target, 1 << 16);
    this.file = file;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void write(Message message) throws IOException {
    broken = true;
    writer = writer != null ? writer : new RrdWriter(out);
    writer.write(message);
    broken = false;
  }

  @Override
  public void pause() throws IOException {
    out.flush();
  }

  @Override
  public Receipt confirm(boolean sync) throws IOException {
    out.flush();
    return new Receipt(sync && sync(), 0, null);
  }

  /** Syncs the file and its folder's entry to disk. Returns false for a stream, pipe or device. */
  private boolean sync() throws IOException {
    if (file == null || !Files.isRegularFile(file)) {
      return false;
    }
    ((FileOutputStream) target).getFD().sync();
    if (!nameSynced) {
      nameSynced = true;
      try (FileChannel folder = FileChannel.open(file.toRealPath().resolveSibling("."))) {
        folder.force(true);
      } catch (IOException windowsCannotOpenFolders) {
        return true;
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    try {
      if (writer != null && !broken) {
        writer.finish();
        sync();
      }
    } finally {
      if (file != null) {
        target.close();
      }
    }
  }
}
