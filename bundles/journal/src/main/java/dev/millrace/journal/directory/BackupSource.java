package dev.millrace.journal.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.internal.journal.Backup;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A hub's side of a backup: its closed segments, which are pinned, and its tables, which are held
 * open.
 */
public final class BackupSource implements Backup {

  private static final int PIECE_BYTES = 1 << 20;

  private final Path directory;
  private final Runnable release;
  private final Map<String, File> files = new LinkedHashMap<>();
  private final Map<String, ByteSource> tables = new HashMap<>();
  private final Listing listing;

  /** The manifest's files must stay until the release is run. */
  public BackupSource(LockedDirectory locked, Manifest current, Runnable release) {
    this.directory = locked.directory;
    this.release = release;
    List<Segment> closed =
        current.segments().stream()
            .filter(segment -> segment.state() != Segment.State.OPEN && !segment.isEmptied())
            .toList();
    try {
      for (Segment segment : closed) {
        list(segment.name());
        if (Files.exists(directory.resolve(Segment.indexOf(segment.name())))) {
          list(Segment.indexOf(segment.name()));
        }
      }
      for (String table : BackupDirectory.tablesIn(directory)) {
        holdTable(table);
      }
      listing =
          new Listing(
              locked.id(),
              new String(
                  ManifestJson.write(new Manifest(current.nextNumber(), closed, List.of())), UTF_8),
              List.copyOf(files.values()));
    } catch (IOException e) {
      close();
      throw new InputException(
          e instanceof FileSystemException named
              ? String.valueOf(named.getFile())
              : directory.toString(),
          "cannot be backed up: " + InputException.describe(e));
    }
  }

  private void list(String name) throws IOException {
    Path file = directory.resolve(name);
    files.put(name, new File(name, Files.size(file), Files.getLastModifiedTime(file).toMillis()));
  }

  /**
   * The time is read first. If the table is replaced between the two steps, the next backup copies
   * it again.
   */
  private void holdTable(String name) throws IOException {
    try {
      long modified = Files.getLastModifiedTime(directory.resolve(name)).toMillis();
      ByteSource table = ByteSource.of(name, directory.resolve(name));
      tables.put(name, table);
      files.put(name, new File(name, table.size(), modified));
    } catch (NoSuchFileException dropped) {
      // Then it is no part of this copy.
    }
  }

  @Override
  public Listing listing() {
    return listing;
  }

  @Override
  public void copy(List<String> names, Receiver receiver) throws InterruptedException {
    for (String name : names) {
      File file = files.get(name);
      if (file == null) {
        throw new MalformedDataException("the backup has no file '" + name + "'");
      }
      ByteSource held = tables.remove(name);
      try (ByteSource bytes = held != null ? held : ByteSource.of(name, directory.resolve(name))) {
        for (long at = 0; at < file.bytes(); at += PIECE_BYTES) {
          receiver.accept(bytes.readFully(at, (int) Math.min(PIECE_BYTES, file.bytes() - at)));
        }
      } catch (IOException e) {
        throw new InputException(directory.resolve(name).toString(), InputException.describe(e));
      }
    }
  }

  @Override
  public void close() {
    release.run();
    tables.values().forEach(DirectoryReader::close);
    tables.clear();
  }
}
