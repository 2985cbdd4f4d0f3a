package dev.millrace.journal.directory;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.rrd.RrdWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * Writes one segment, which the manifest must list first: as open, or as garbage. For one thread.
 */
public final class SegmentWriter implements AutoCloseable {
  /** A footer is built and read in memory, so a segment ends when its footer has grown to this. */
  public static final long MAX_FOOTER_BYTES = 4 << 20;

  /** Does something to the disk, and decides what happens if that fails. */
  @FunctionalInterface
  public interface Patience {
    Patience NONE = Action::run;

    void attempt(Action action) throws IOException;
  }

  /** Something that can be tried again. */
  @FunctionalInterface
  public interface Action {
    void run() throws IOException;
  }

  private final Catalog catalog;
  private final String name;
  private final Patience patience;
  private final FileChannel channel;
  private final OutputStream out = new BufferedOutputStream(new Output(), Output.MAX_WRITE);
  private final RrdWriter writer;
  private final Summary summary = new Summary();

  public SegmentWriter(Catalog catalog, String name, Patience patience) throws IOException {
    this.catalog = catalog;
    this.name = name;
    this.patience = patience;
    Path file = catalog.directory.resolve(name);
    patience.attempt(
        () -> {
          Files.write(file, new byte[0]);
          catalog.disk.syncDirectory(catalog.directory);
        });
    channel = FileChannel.open(file, StandardOpenOption.WRITE);
    writer = new RrdWriter(out, true);
  }

  public boolean has(StoreId store) {
    return summary.has(store);
  }

  public void write(Message message) throws IOException {
    if (message instanceof Message.RaiseHorizon raise) {
      summary.add(raise.store(), raise.horizon());
    } else {
      writer.write(message);
      summary.add(message);
    }
  }

  public long bytes() {
    return writer.bytesWritten();
  }

  public long footerBytes() {
    return writer.footerBytes();
  }

  /**
   * Its rows count at the size that they have in memory, so that recovery can take whole segments.
   */
  public boolean isFull(long maxBytes) {
    return Math.max(bytes(), summary.memoryBytes()) >= maxBytes
        || footerBytes() >= MAX_FOOTER_BYTES;
  }

  public List<Segment.Part> parts() {
    return summary.parts();
  }

  public void sync() throws IOException {
    out.flush();
    catalog.disk.sync(catalog.directory.resolve(name), channel);
  }

  /** Writes the footer, syncs and closes. */
  public Segment finish() throws IOException {
    writer.finish();
    sync();
    close();
    return describe(summary.isFragmented() ? Segment.State.FRAGMENTED : Segment.State.COMPACT);
  }

  public Segment describe(Segment.State state) {
    return summary.segment(name, state, bytes());
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** Writes by position, so that what failed can be tried again without a gap or an overlap. */
  private final class Output extends OutputStream {
    /** The JDK writes through a native buffer of the size given, and keeps it. */
    static final int MAX_WRITE = 256 << 10;

    private long position;

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int at, int length) throws IOException {
      for (int done = 0; done < length; ) {
        ByteBuffer piece =
            ByteBuffer.wrap(bytes, at + done, Math.min(length - done, MAX_WRITE)).slice();
        patience.attempt(() -> catalog.disk.write(channel, piece, position + piece.position()));
        position += piece.position();
        done += piece.position();
      }
    }
  }
}
