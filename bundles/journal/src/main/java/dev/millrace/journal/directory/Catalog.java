package dev.millrace.journal.directory;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/** The one writer's hold on a data directory: its lock and its manifest. Any thread may use it. */
public final class Catalog implements AutoCloseable {
  private static final String LOCK = "lock";
  private static final String UNFINISHED = "unfinished.json";
  private static final String DEFAULT_LIMIT = "default-disk-limit.json";

  public final Path directory;
  public final Disk disk;
  public final LoadedFiles loaded;
  private final SmallFiles files;
  private final FileChannel lock;
  private final AtomicLong numbers;
  private volatile Manifest manifest;

  private Catalog(Path directory, Disk disk, FileChannel lock, Manifest manifest)
      throws IOException {
    this.directory = directory;
    this.disk = disk;
    this.files = new SmallFiles(directory, disk);
    this.loaded = new LoadedFiles(directory, disk, files);
    this.lock = lock;
    this.manifest = manifest;
    this.numbers = new AtomicLong(manifest.nextNumber());
  }

  /** Locks a directory, making it and its manifest if need be. */
  public static Catalog open(Path directory, Disk disk) throws IOException {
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
            "another hub is using this data directory; choose another with --data-dir");
      }
      boolean known = Files.exists(directory.resolve(Manifest.FILE));
      Catalog catalog =
          new Catalog(directory, disk, lock, known ? Manifest.read(directory) : Manifest.EMPTY);
      catalog.requireNoStrangers();
      if (!known) {
        catalog.update(UnaryOperator.identity());
      }
      catalog.files.fillSpare();
      return catalog;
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
   * Such a file means that the manifest was lost or is an old copy, and its name might be given out
   * again.
   */
  private void requireNoStrangers() throws IOException {
    Set<String> listed = new HashSet<>(manifest.garbage());
    manifest.segments().forEach(segment -> listed.add(segment.name()));
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(directory, "{segment,checkpoint}-*.rrd")) {
      for (Path file : files) {
        if (!listed.contains(file.getFileName().toString())) {
          throw new InputException(
              file.toString(),
              Manifest.FILE
                  + " does not list this file; move it elsewhere, and `millrace send` it to the hub if you want its data");
        }
      }
    }
  }

  public Manifest manifest() {
    return manifest;
  }

  /** A number that no file has had. */
  public String nextNumber() {
    return String.format(Locale.ROOT, "%08d", numbers.getAndIncrement());
  }

  /** Replaces the manifest in one step. If this fails, either the old or the new one counts. */
  public synchronized void update(UnaryOperator<Manifest> change) throws IOException {
    if (!lock.isOpen()) {
      throw new IOException("the journal is closed");
    }
    Manifest changed = change.apply(manifest);
    changed = new Manifest(changed.format(), numbers.get(), changed.segments(), changed.garbage());
    files.replace(Manifest.FILE, Manifest.JSON.writeValueAsBytes(changed));
    manifest = changed;
    disk.syncDirectory(directory);
  }

  /** Deletes the garbage. Nobody may be writing any of it. */
  public synchronized void sweep() throws IOException {
    if (!manifest.garbage().isEmpty() && lock.isOpen()) {
      disk.syncDirectory(directory);
      for (String name : manifest.garbage()) {
        Files.deleteIfExists(directory.resolve(name));
      }
      disk.syncDirectory(directory);
      update(old -> new Manifest(old.format(), old.nextNumber(), old.segments(), List.of()));
    }
  }

  /**
   * Notes which stores a crash would cut off, if the disk allows. The note only serves a message,
   * so it is not synced. For one thread.
   */
  public void noteUnfinished(Collection<StoreId> stores) {
    try {
      files.replaceUnsynced(UNFINISHED, Manifest.JSON.writeValueAsBytes(stores));
    } catch (IOException full) {
      // Without the note, recovery names the stores of the open segment instead.
      directory.resolve(UNFINISHED).toFile().delete();
    }
  }

  /** Empty if the note did not last. */
  public Optional<List<StoreId>> unfinished() {
    return readNote(UNFINISHED, new TypeReference<List<StoreId>>() {});
  }

  /** Notes the disk limit of a hub that was given none. */
  public void noteDefaultLimit(long bytes) {
    try {
      files.replace(DEFAULT_LIMIT, Manifest.JSON.writeValueAsBytes(bytes));
    } catch (IOException full) {
      // The earlier note stays, and the hub must start so that its user can make room.
    }
  }

  public Optional<Long> defaultLimit() {
    return readNote(DEFAULT_LIMIT, new TypeReference<Long>() {});
  }

  private <T> Optional<T> readNote(String name, TypeReference<T> type) {
    try {
      return Optional.ofNullable(Manifest.JSON.readValue(directory.resolve(name).toFile(), type));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
