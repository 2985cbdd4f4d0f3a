package dev.millrace.journal.directory;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.journal.index.Contents;
import dev.millrace.journal.index.IndexWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The one writer's hold on a data directory: its lock and its manifest. Any thread may use it. */
public final class LockedDirectory implements AutoCloseable {
  private static final String LOCK = "lock";
  private static final String HUB_ID = "hub-id.json";
  private static final String UNFINISHED = "unfinished.json";
  private static final String DEFAULT_LIMIT = "default-disk-limit.json";

  public final Path directory;
  public final Disk disk;
  public final LoadedFiles loaded;
  public final Pins pins = new Pins();
  private final SmallFiles files;
  private final FileChannel lock;
  private final Set<String> foundAtOpen;
  private final AtomicLong numbers;
  private volatile Manifest manifest;
  private volatile @Nullable String id;
  private volatile Placements placements = new Placements(Manifest.EMPTY);

  private LockedDirectory(Path directory, Disk disk, FileChannel lock, Manifest manifest)
      throws IOException {
    this.directory = directory;
    this.disk = disk;
    this.files = new SmallFiles(directory, disk);
    this.loaded = new LoadedFiles(directory, disk, files);
    this.lock = lock;
    this.foundAtOpen =
        new HashSet<>(
            List.of(
                Objects.requireNonNullElse(
                    directory.toFile().list((unused, name) -> name.endsWith(".rrd")),
                    new String[0])));
    this.manifest = manifest;
    this.numbers = new AtomicLong(manifest.nextNumber());
  }

  /** Locks a directory, making it and its manifest if need be. */
  public static LockedDirectory open(Path directory, Disk disk) throws IOException {
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory);
      disk.syncDirectory(directory.toAbsolutePath().resolve(".."));
    }
    FileChannel lock =
        FileChannel.open(
            directory.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (!tryLock(lock)) {
        throw new InputException(
            directory.toString(),
            "another hub is using this data directory; choose another with ‹data-dir›");
      }
      boolean known = Files.exists(directory.resolve(Manifest.FILE));
      LockedDirectory locked =
          new LockedDirectory(
              directory, disk, lock, known ? Manifest.read(Folder.of(directory)) : Manifest.EMPTY);
      locked.requireNoStrangers();
      if (!known) {
        locked.update(UnaryOperator.identity());
      }
      locked.files.fillSpare();
      return locked;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private static boolean tryLock(FileChannel file) throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException heldByThisProcess) {
      return false;
    }
  }

  /**
   * Refuses a directory with a segment that the manifest does not list. Such a file means that the
   * manifest was lost or is an old copy, and the hub might give out its name again and overwrite
   * it.
   */
  private void requireNoStrangers() throws IOException {
    Set<String> listed = new HashSet<>(manifest.garbage());
    manifest.segments().forEach(segment -> listed.add(segment.name()));
    for (String name : foundAtOpen) {
      if (!listed.contains(name) && Segment.isName(name)) {
        throw new InputException(
            directory.resolve(name).toString(),
            Manifest.FILE
                + " does not list this file; move it elsewhere, and `millrace send` it to the hub if you want its data");
      }
    }
  }

  /** Whether a segment's file was there when the directory was opened. */
  public boolean wasFound(Segment segment) {
    return foundAtOpen.contains(segment.name());
  }

  /**
   * Tells this directory from every other, and from its backups. It is made when it is first
   * needed.
   */
  public String id() throws IOException {
    String known = id;
    return known != null ? known : makeId();
  }

  private synchronized String makeId() throws IOException {
    String found = readNote(HUB_ID, new TypeReference<String>() {}).orElse(null);
    if (found == null) {
      found = UUID.randomUUID().toString();
      writeNote(HUB_ID, found, true);
    }
    id = found;
    return found;
  }

  public Manifest manifest() {
    return manifest;
  }

  /** Where each store lies, according to the current manifest. */
  public Placements placements() {
    Manifest current = manifest;
    Placements known = placements;
    @SuppressWarnings("ReferenceEquality") // comparing manifests would cost as much as indexing one
    boolean fresh = known.manifest == current;
    if (!fresh) {
      known = new Placements(current);
      placements = known;
    }
    return known;
  }

  /** A number that no file has had. */
  public String nextNumber() {
    return String.format(Locale.ROOT, "%08d", numbers.getAndIncrement());
  }

  /** Replaces the manifest in one step. If this fails, either the old or the new one counts. */
  public synchronized void update(UnaryOperator<Manifest> change) throws IOException {
    Manifest changed = changedBy(change);
    files.replace(Manifest.FILE, ManifestJson.write(changed));
    manifest = changed;
    disk.syncDirectory(directory);
  }

  /**
   * Makes a change that the next start would make again from the files. If the disk refuses it, it
   * holds in memory and is written with the next change, so that a hub can start on a full disk.
   */
  public synchronized void tidy(UnaryOperator<Manifest> change) throws IOException {
    Manifest changed = changedBy(change);
    try {
      files.replace(Manifest.FILE, ManifestJson.write(changed));
    } catch (IOException full) {
      manifest = changed;
      return;
    }
    manifest = changed;
    disk.syncDirectory(directory);
  }

  private Manifest changedBy(UnaryOperator<Manifest> change) throws IOException {
    if (!lock.isOpen()) {
      throw new IOException("the journal is closed");
    }
    Manifest changed = change.apply(manifest);
    return new Manifest(
        numbers.accumulateAndGet(changed.nextNumber(), Math::max),
        changed.segments(),
        changed.garbage());
  }

  /** Deletes the garbage that no reading holds. Nobody may be writing any of it. */
  public synchronized void sweep() throws IOException {
    Set<String> free =
        manifest.garbage().stream()
            .filter(name -> !pins.isPinned(name))
            .collect(Collectors.toSet());
    if (!free.isEmpty() && lock.isOpen()) {
      disk.syncDirectory(directory);
      for (String name : free) {
        delete(name);
      }
      disk.syncDirectory(directory);
      tidy(
          old ->
              new Manifest(
                  old.nextNumber(),
                  old.segments(),
                  old.garbage().stream().filter(name -> !free.contains(name)).toList()));
    }
  }

  /** Deletes a segment's file and its index. */
  public void delete(String name) throws IOException {
    Files.deleteIfExists(directory.resolve(Segment.indexOf(name)));
    Files.deleteIfExists(directory.resolve(name));
  }

  /**
   * Notes which stores a crash would cut off, if the disk allows. The note only serves a message,
   * so it is not synced. For one thread.
   */
  public void noteUnfinished(Collection<StoreId> stores) {
    try {
      files.replaceUnsynced(UNFINISHED, ManifestJson.JSON.writeValueAsBytes(stores));
    } catch (IOException full) {
      // Without the note, recovery names the stores of the open segment instead.
      directory.resolve(UNFINISHED).toFile().delete();
    }
  }

  /** The stores that {@link #noteUnfinished} named last, or empty if that note was lost. */
  public Optional<List<StoreId>> unfinished() {
    return readNote(UNFINISHED, new TypeReference<List<StoreId>>() {});
  }

  /** Notes the disk limit of a hub that was given none. */
  public void noteDefaultLimit(long bytes) {
    try {
      files.replace(DEFAULT_LIMIT, ManifestJson.JSON.writeValueAsBytes(bytes));
    } catch (IOException full) {
      // The earlier note stays, and the hub must start so that its user can make room.
    }
  }

  public Optional<Long> defaultLimit() {
    return readNote(DEFAULT_LIMIT, new TypeReference<Long>() {});
  }

  /**
   * Replaces a small file of JSON in one step. Unless it is durable, a power cut may lose it or
   * leave an older one.
   */
  public void writeNote(String name, Object content, boolean durable) throws IOException {
    if (durable) {
      files.replace(name, ManifestJson.JSON.writeValueAsBytes(content));
      disk.syncDirectory(directory);
    } else {
      files.replaceUnsynced(name, ManifestJson.JSON.writeValueAsBytes(content));
    }
  }

  /** Empty if it is missing or cannot be read. */
  public <T> Optional<T> readNote(String name, TypeReference<T> type) {
    try {
      return Optional.ofNullable(
          ManifestJson.JSON.readValue(directory.resolve(name).toFile(), type));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  /**
   * Writes a segment's index, and returns its size, or 0 if the disk refuses. It is not synced:
   * readers check it, and make it anew from the segment if they must.
   */
  public long writeIndex(String segment, Contents contents, long segmentBytes) {
    Path file = directory.resolve(Segment.indexOf(segment));
    try (FileChannel channel =
        FileChannel.open(
            file,
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE,
            StandardOpenOption.TRUNCATE_EXISTING)) {
      return IndexWriter.write(
          contents,
          segmentBytes,
          new BufferedOutputStream(
              new FileOutput(disk, channel, SegmentWriter.Patience.NONE), 1 << 16));
    } catch (IOException full) {
      file.toFile().delete();
      return 0;
    }
  }

  /**
   * Writes the index of a segment that has its last byte, and describes both. Its stores are ranked
   * as new.
   */
  public Segment describe(Segment listed, Segment.State state, Contents contents, long bytes) {
    List<Segment.Part> parts = new ArrayList<>();
    contents
        .counts()
        .forEach(
            (store, counts) ->
                parts.add(
                    new Segment.Part(
                        store,
                        listed.rankAt(parts.size()),
                        counts.rows(),
                        counts.chunks(),
                        counts.memoryBytes(),
                        counts.hasStatic(),
                        Horizon.NONE)));
    return new Segment(
        listed.name(),
        state,
        bytes,
        writeIndex(listed.name(), contents, bytes),
        contents.highestNanos(),
        listed.mayRepeat(),
        parts);
  }
}
