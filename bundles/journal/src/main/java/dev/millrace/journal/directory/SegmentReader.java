package dev.millrace.journal.directory;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.RrdReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One segment, up to the length that it had when it was opened. It stays readable if it is deleted.
 */
public final class SegmentReader implements ByteSource {
  private static final int HEADER_BYTES = 12;

  public final Segment segment;
  private final ByteSource file;
  private final long size;

  /** Fails with an {@link InputException} if the file is not there. */
  public SegmentReader(Path directory, Segment segment) throws IOException {
    this(ByteSource.of(directory.resolve(segment.name())), segment);
  }

  /** Closing this closes the file. */
  public SegmentReader(ByteSource file, Segment segment) throws IOException {
    this.segment = segment;
    this.file = file;
    this.size = file.size();
  }

  /** Whether it was cut off before its first message. */
  public boolean isUnstarted() throws IOException {
    byte[] header = new byte[HEADER_BYTES];
    return size <= HEADER_BYTES
        || read(0, header, 0, HEADER_BYTES) < 0
        || Arrays.equals(header, new byte[HEADER_BYTES]);
  }

  /** Its stores, but for the dropped ones. */
  public List<ChunkSource> stores(DamagePolicy onDamage) {
    List<ChunkSource> stores;
    try {
      Optional<List<ChunkSource>> listed =
          segment.hasFooter() ? RrdFile.stores(this, onDamage) : Optional.empty();
      stores =
          listed.isPresent()
              ? listed.get()
              : RrdFile.scan(this, onDamage, endsEarly(onDamage)).stores();
    } catch (IOException e) {
      throw new InputException(name(), InputException.describe(e));
    } catch (InputException unreadable) {
      onDamage.handle(unreadable);
      return List.of();
    }
    Set<StoreId> dropped = segment.droppedStores();
    return stores.stream().filter(store -> !dropped.contains(store.id())).toList();
  }

  /** Its messages, but for those of dropped stores. */
  public MessageSource messages(DamagePolicy onDamage) {
    MessageSource reader = new RrdReader(this, endsEarly(onDamage));
    Set<StoreId> dropped = segment.droppedStores();
    return dropped.isEmpty()
        ? reader
        : maxMessages -> {
          MessageBatch batch = reader.next(maxMessages);
          return batch == null
              ? null
              : batch.map(
                  message -> dropped.contains(message.store()) ? null : message, problem -> {});
        };
  }

  /** That is damage only in a segment that was finished. */
  private Consumer<InputException> endsEarly(DamagePolicy onDamage) {
    return segment.hasFooter() ? onDamage::handle : warning -> {};
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int read(long position, byte[] target, int at, int length) throws IOException {
    return position >= size
        ? -1
        : file.read(position, target, at, (int) Math.min(length, size - position));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
