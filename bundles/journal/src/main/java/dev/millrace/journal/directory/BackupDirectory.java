package dev.millrace.journal.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.millrace.api.store.InputException;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.journal.Backup;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The receiving side of a backup. New files gather in a folder of their own, where a later run
 * finds those that are complete. Only then does the manifest change, so the directory is always one
 * whole copy.
 */
public final class BackupDirectory {
  private static final String ORIGIN = "backup-of.json";
  private static final String INCOMING = "incoming";
  private static final Pattern TABLE = Pattern.compile(TableStore.FOLDER + "/[0-9a-f]+\\.arrows");

  /** The hub that is copied, and the segments and versions of tables that have come from it. */
  private record Origin(String hub, Set<String> contents) {}

  private final LockedDirectory locked;
  private final Path directory;
  private final Backup.Listing listing;
  private final Manifest wanted;

  private BackupDirectory(LockedDirectory locked, Backup.Listing listing) throws IOException {
    this.locked = locked;
    this.directory = locked.directory;
    this.listing = listing;
    this.wanted = ManifestJson.parse("the hub's manifest", listing.manifest().getBytes(UTF_8));
    for (Backup.File file : listing.files()) {
      if (!isTable(file.name()) && !Segment.isName(segmentOf(file.name()))) {
        throw new MalformedDataException(
            "the hub lists '" + file.name() + "', which is no file of a data directory");
      }
    }
  }

  public static Backup.Result update(Path directory, Backup source, Disk disk)
      throws InterruptedException {
    String[] present =
        directory
            .toFile()
            .list(
                (unused, name) ->
                    !Set.of("lost+found", "lock", "spare", Manifest.FILE + ".tmp").contains(name));
    if (present != null && present.length > 0 && !Files.exists(directory.resolve(Manifest.FILE))) {
      throw new InputException(
          directory.toString(), "this folder has other files; give an empty or a new one");
    }
    try (LockedDirectory locked = LockedDirectory.open(directory, disk)) {
      return new BackupDirectory(locked, source.listing()).update(source);
    } catch (IOException e) {
      throw failure(directory, e);
    }
  }

  private static InputException failure(Path directory, IOException cause) {
    return new InputException(
        directory.toString(), "cannot write the backup: " + InputException.describe(cause));
  }

  static List<String> tablesIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory.resolve(TableStore.FOLDER))) {
      return files
          .map(file -> TableStore.FOLDER + "/" + file.getFileName())
          .filter(BackupDirectory::isTable)
          .toList();
    } catch (NoSuchFileException none) {
      return List.of();
    }
  }

  private static boolean isTable(String name) {
    return TABLE.matcher(name).matches();
  }

  private static String segmentOf(String name) {
    return name.replaceFirst("\\.idx$", ".rrd");
  }

  private Backup.Result update(Backup source) throws IOException, InterruptedException {
    Set<String> held = requireOwn();
    locked.sweep();
    // A sound copy stays, even if the hub's own file has been cut short since.
    Set<String> sound =
        wanted.segments().stream()
            .filter(
                segment ->
                    held.contains(segment.name())
                        && directory.resolve(segment.name()).toFile().length() == segment.bytes())
            .map(Segment::name)
            .collect(Collectors.toSet());
    List<Backup.File> lacking =
        listing.files().stream()
            .filter(
                file -> !sound.contains(file.name()) && !isAt(file, directory.resolve(file.name())))
            .toList();
    List<Backup.File> fetched =
        lacking.stream().filter(file -> !isAt(file, incoming(file))).toList();
    Files.createDirectories(directory.resolve(INCOMING));
    fetch(fetched, source);
    commit(Set.copyOf(lacking), held);
    return new Backup.Result(
        fetched.size(),
        fetched.stream().mapToLong(Backup.File::bytes).sum(),
        listing.files().stream().mapToLong(Backup.File::bytes).sum(),
        new Placements(wanted).ids().stream().filter(id -> !id.isBlueprint()).count(),
        tablesIn(directory).size());
  }

  /**
   * Fails unless everything in the directory came from this hub, because a backup deletes whatever
   * its hub no longer has. Returns the segments and table versions that are here.
   */
  private Set<String> requireOwn() throws IOException {
    Set<String> held = new HashSet<>();
    locked.manifest().segments().forEach(segment -> held.add(segment.name()));
    tablesIn(directory)
        .forEach(name -> held.add(name + "@" + directory.resolve(name).toFile().lastModified()));
    Origin origin =
        locked.readNote(ORIGIN, new TypeReference<Origin>() {}).orElse(new Origin("", Set.of()));
    if (!held.isEmpty()
        && !(origin.hub.equals(listing.hub()) && origin.contents.containsAll(held))) {
      throw new InputException(
          directory.toString(),
          (origin.hub.isEmpty()
                  ? "this is a hub's own data directory"
                  : origin.hub.equals(listing.hub())
                      ? "a hub has stored data in this backup"
                      : "this is the backup of another hub")
              + ", and that data would be lost; give another folder");
    } else if (!origin.hub.equals(listing.hub())) {
      clearIncoming();
      locked.writeNote(ORIGIN, new Origin(listing.hub(), Set.of()), true);
    }
    return held;
  }

  /** A segment never changes under its name. A table does, and so does its time. */
  private static boolean isAt(Backup.File file, Path path) {
    return Files.exists(path)
        && path.toFile().length() == file.bytes()
        && (!isTable(file.name()) || path.toFile().lastModified() == file.modified());
  }

  private Path incoming(Backup.File file) {
    return directory.resolve(INCOMING).resolve(file.name().replace('/', '-'));
  }

  private void fetch(List<Backup.File> files, Backup source)
      throws IOException, InterruptedException {
    try (Download download = new Download(files)) {
      source.copy(
          files.stream().map(Backup.File::name).toList(),
          bytes -> {
            try {
              download.write(bytes);
            } catch (IOException e) {
              throw failure(directory, e);
            }
          });
      if (!download.rest.isEmpty()) {
        throw new MalformedDataException(
            "the hub ended the backup within " + download.rest.element().name());
      }
    }
  }

  /** Writes one file after the other. A file gets its name only when it is complete and synced. */
  private final class Download implements AutoCloseable {
    final Deque<Backup.File> rest;
    private final Path partial = directory.resolve(INCOMING).resolve("partial");
    private FileChannel channel;

    Download(List<Backup.File> files) throws IOException {
      rest = new ArrayDeque<>(files);
      channel = begin();
      write(new byte[0]);
    }

    private FileChannel begin() throws IOException {
      return FileChannel.open(
          partial,
          StandardOpenOption.CREATE,
          StandardOpenOption.WRITE,
          StandardOpenOption.TRUNCATE_EXISTING);
    }

    void write(byte[] bytes) throws IOException {
      for (ByteBuffer piece = ByteBuffer.wrap(bytes); piece.hasRemaining(); ) {
        locked.disk.write(channel, piece, channel.size());
      }
      while (!rest.isEmpty() && channel.size() == rest.element().bytes()) {
        Files.setLastModifiedTime(partial, FileTime.fromMillis(rest.element().modified()));
        locked.disk.sync(partial, channel);
        if (isTable(rest.element().name())) {
          // A table's time tells its version, and syncing the content alone may leave the time out.
          channel.force(true);
        }
        channel.close();
        Files.move(partial, incoming(rest.remove()), StandardCopyOption.ATOMIC_MOVE);
        channel = begin();
      }
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }

  private void commit(Set<Backup.File> arrived, Set<String> held) throws IOException {
    Set<String> contents = new HashSet<>(held);
    listing
        .files()
        .forEach(
            file ->
                contents.add(
                    isTable(file.name())
                        ? file.name() + "@" + incomingOrHeld(file, arrived).toFile().lastModified()
                        : file.name()));
    locked.writeNote(ORIGIN, new Origin(listing.hub(), contents), true);
    Set<String> before =
        locked.manifest().segments().stream().map(Segment::name).collect(Collectors.toSet());
    Set<String> after = wanted.segments().stream().map(Segment::name).collect(Collectors.toSet());
    locked.update(
        old -> old.withGarbage(after.stream().filter(name -> !before.contains(name)).toList()));
    Path tables = Files.createDirectories(directory.resolve(TableStore.FOLDER));
    for (Backup.File file : arrived) {
      Files.move(incoming(file), directory.resolve(file.name()), StandardCopyOption.ATOMIC_MOVE);
    }
    locked.disk.syncDirectory(directory);
    locked.update(
        old ->
            new Manifest(
                wanted.nextNumber(),
                wanted.segments(),
                before.stream().filter(name -> !after.contains(name)).toList()));
    Set<String> listed =
        listing.files().stream().map(Backup.File::name).collect(Collectors.toSet());
    for (String table : tablesIn(directory)) {
      if (!listed.contains(table)) {
        Files.delete(directory.resolve(table));
      }
    }
    locked.disk.syncDirectory(tables);
    locked.sweep();
    clearIncoming();
  }

  /** The file system may keep a time less exactly than the hub gave it. */
  private Path incomingOrHeld(Backup.File file, Set<Backup.File> arrived) {
    return arrived.contains(file) ? incoming(file) : directory.resolve(file.name());
  }

  private void clearIncoming() throws IOException {
    Path folder = directory.resolve(INCOMING);
    for (String name : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
      Files.delete(folder.resolve(name));
    }
    Files.deleteIfExists(folder);
  }
}
