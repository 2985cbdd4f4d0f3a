package dev.millrace.journal.directory;

import dev.millrace.api.store.Message;
import dev.millrace.journal.index.Contents;
import dev.millrace.rrd.RrdWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Writes one segment, which the manifest must list first: as open, or as garbage. For one thread.
 */
public final class SegmentWriter implements AutoCloseable {
  /** A footer is built in memory, so a segment ends when its footer has grown to this. */
  private static final long MAX_FOOTER_BYTES = 4 << 20;

  /**
   * Rerun's footer takes kilobytes for each store, which is not worth it for a file that compaction
   * will soon replace.
   */
  private static final int MAX_STORES_IN_FOOTER = 64;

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

  public final Contents contents = new Contents();
  private final LockedDirectory locked;
  private final Segment listed;
  private final FileChannel channel;
  private final OutputStream out;
  private final RrdWriter writer;

  /** Makes the file. The caller syncs the directory before it relies on the file being there. */
  public SegmentWriter(LockedDirectory locked, String name, Patience patience) throws IOException {
    this.locked = locked;
    this.listed = Segment.open(name);
    Path file = locked.directory.resolve(name);
    patience.attempt(() -> Files.write(file, new byte[0]));
    channel = FileChannel.open(file, StandardOpenOption.WRITE);
    out =
        new BufferedOutputStream(
            new FileOutput(locked.disk, channel, patience), FileOutput.MAX_WRITE);
    writer = new RrdWriter(out, true);
  }

  public String name() {
    return listed.name();
  }

  /** Each store's first message must be its info. */
  public void write(Message message) throws IOException {
    long start = bytes();
    writer.write(message);
    contents.add(message, start, bytes());
    if (contents.storeCount() > MAX_STORES_IN_FOOTER
        || writer.footerBytes() > 4 * MAX_FOOTER_BYTES) {
      writer.omitFooter();
    }
  }

  public long bytes() {
    return writer.bytesWritten();
  }

  /**
   * Its rows count at the size that they have in memory, so that a start can load whole segments.
   */
  public boolean isFull(long maxBytes, long maxChunks) {
    return Math.max(bytes(), contents.memoryBytes()) >= maxBytes
        || contents.chunkCount() >= maxChunks
        || writer.footerBytes() >= MAX_FOOTER_BYTES;
  }

  /** Makes what was written readable. */
  public void flush() throws IOException {
    out.flush();
  }

  public void sync() throws IOException {
    flush();
    locked.disk.sync(locked.directory.resolve(name()), channel);
  }

  /** Ends the file, syncs and closes it, and writes its index. */
  public Segment finish() throws IOException {
    writer.finish();
    sync();
    close();
    return describe(contents.isFragmented() ? Segment.State.FRAGMENTED : Segment.State.COMPACT);
  }

  /** Writes its index, and describes it as it is. */
  public Segment describe(Segment.State state) {
    return locked.describe(listed, state, contents, bytes());
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
