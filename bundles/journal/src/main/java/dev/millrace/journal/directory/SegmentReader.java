package dev.millrace.journal.directory;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.read.ListedStore;
import dev.millrace.internal.rrd.Frames;
import dev.millrace.journal.index.Contents;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.RrdReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One segment, up to the length that it had when it was opened. It stays readable if it is deleted.
 */
public final class SegmentReader implements ByteSource {
  private static final int HEADER_BYTES = 12;

  public final Segment segment;
  private final ByteSource file;
  private final long size;

  /** Closing this closes the file. */
  public SegmentReader(ByteSource file, Segment segment) throws IOException {
    this.segment = segment;
    this.file = file;
    this.size = file.size();
  }

  /**
   * Whether it was cut off before its first message. A power cut may leave zeros in place of what
   * was not synced, but so may damage, with sound messages behind it.
   */
  public boolean isUnstarted() throws IOException {
    byte[] header = new byte[HEADER_BYTES];
    return size <= HEADER_BYTES
        || read(0, header, 0, HEADER_BYTES) < 0
        || (Arrays.equals(header, new byte[HEADER_BYTES]) && !hasMessage());
  }

  private boolean hasMessage() {
    try {
      return !RrdFile.scan(this, DamagePolicy.skip(problem -> {}), warning -> {})
          .stores()
          .isEmpty();
    } catch (InputException none) {
      return false;
    }
  }

  /** Its stores, by way of Rerun's footer if it has one. */
  public List<ChunkSource> stores(DamagePolicy onDamage) {
    try {
      Optional<List<ChunkSource>> listed =
          segment.isFinished() && size >= segment.bytes()
              ? RrdFile.stores(this, onDamage)
              : Optional.empty();
      if (listed.isPresent()) {
        return listed.get();
      }
    } catch (IOException e) {
      throw new InputException(name(), InputException.describe(e));
    }
    Contents contents = new Contents();
    scan(contents, onDamage);
    return contents.counts().keySet().stream()
        .<ChunkSource>map(id -> requireNonNull(contents.store(id, size, this, onDamage)))
        .toList();
  }

  /** One store, from reading the file through. */
  ChunkSource scan(StoreId id, DamagePolicy onDamage) {
    Contents contents = new Contents();
    scan(contents, onDamage);
    return Objects.requireNonNullElseGet(
        contents.store(id, size, this, onDamage), () -> new ListedStore(id));
  }

  /** Reads the file through. */
  public void scan(Contents contents, DamagePolicy onDamage) {
    reportShortfall(onDamage);
    try {
      Frames.scan(this, onDamage, endsEarly(onDamage), contents::add);
    } catch (InputException unreadable) {
      onDamage.handle(lossOfAll(unreadable));
    }
  }

  /** Its messages, but for those of dropped stores and entities. */
  public MessageSource messages(DamagePolicy onDamage) {
    MessageSource reader = new Messages(onDamage);
    Set<StoreId> dropped = segment.droppedStores();
    Map<StoreId, Set<EntityPath>> hidden =
        segment.parts().stream()
            .collect(Collectors.toMap(Segment.Part::store, Segment.Part::hidden));
    return !segment.hasDropped()
        ? reader
        : maxMessages -> {
          MessageBatch batch = reader.next(maxMessages);
          return batch == null
              ? null
              : batch.map(
                  message ->
                      dropped.contains(message.store())
                              || (message instanceof Message.AddChunk add
                                  && hidden
                                      .getOrDefault(add.store(), Set.of())
                                      .contains(add.chunk().entity()))
                          ? null
                          : message,
                  problem -> {});
        };
  }

  /** The damage of a segment whose file is not there. */
  public static InputException missing(Folder folder, Segment segment) {
    return new InputException(
        folder.nameOf(segment.name()),
        0,
        segment.bytes(),
        "the manifest lists this file, and it is missing; it had " + segment.describeContents());
  }

  /** Only the manifest knows how much a file that was cut short has lost. */
  void reportShortfall(DamagePolicy onDamage) {
    if (segment.state() != Segment.State.OPEN && size < segment.bytes()) {
      onDamage.handle(
          new InputException(
              name(),
              size,
              segment.bytes() - size,
              "the file ends here, but the manifest lists " + segment.describeContents()));
    }
  }

  /** The damage that keeps a reader from the rest of the file, with all of that counted as lost. */
  private InputException lossOfAll(InputException unreadable) {
    long from = Math.max(0, unreadable.offset());
    String cause =
        String.valueOf(unreadable.getMessage())
            .replaceFirst("^" + Pattern.quote(name()) + ": (at byte [0-9]+: )?", "");
    return new InputException(name(), from, size - from, cause);
  }

  /** Reads the file through. Damage that ends the reading goes to the policy too. */
  private final class Messages implements MessageSource {
    private final DamagePolicy onDamage;
    private @Nullable MessageSource reader;

    Messages(DamagePolicy onDamage) {
      this.onDamage = onDamage;
      this.reader = new RrdReader(SegmentReader.this, endsEarly(onDamage));
    }

    @Override
    public @Nullable MessageBatch next(int maxMessages) {
      if (reader == null) {
        return null;
      }
      try {
        MessageBatch batch = reader.next(maxMessages);
        if (batch != null) {
          return batch;
        }
      } catch (InputException unreadable) {
        onDamage.handle(lossOfAll(unreadable));
      }
      reader = null;
      reportShortfall(onDamage);
      return null;
    }
  }

  /** That is damage only in a segment that was finished. */
  private Consumer<InputException> endsEarly(DamagePolicy onDamage) {
    return segment.isFinished() ? onDamage::handle : warning -> {};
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
