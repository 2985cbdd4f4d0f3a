package dev.millrace.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.log.Log;
import dev.millrace.ipc.ArrowIpcReader;
import dev.millrace.ipc.ArrowIpcWriter;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * A folder with an Arrow stream per table. A file is named by a hash, and has the table's name in
 * its metadata.
 */
final class TableFiles {
  private static final String NAME = TableStore.NAME_KEY;
  private static final String SUFFIX = ".arrows";
  private static final String UNFINISHED = "unfinished.tmp";

  /** Takes a table, whose time is that of its file. */
  @FunctionalInterface
  interface Visitor {
    void accept(String name, TableReader rows, long time);
  }

  private final Path folder;

  TableFiles(Path folder) {
    this.folder = folder;
  }

  private Path fileOf(String name) {
    try {
      return folder.resolve(
          HexFormat.of()
                  .formatHex(
                      MessageDigest.getInstance("SHA-256").digest(name.getBytes(UTF_8)), 0, 16)
              + SUFFIX);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java has SHA-256", e);
    }
  }

  /** Reads each table, oldest first. One that cannot be taken is reported, and stays on disk. */
  void forEach(Visitor action, Log log) {
    // A hub that was killed while it wrote a table has left this behind.
    folder.resolve(UNFINISHED).toFile().delete();
    File[] files = folder.toFile().listFiles((unused, name) -> name.endsWith(SUFFIX));
    if (files == null) {
      if (Files.exists(folder)) {
        throw new InputException(folder.toString(), "the folder of tables cannot be listed");
      }
      return;
    }
    Arrays.sort(files, Comparator.comparingLong(File::lastModified));
    for (File file : files) {
      try (ByteSource bytes = ByteSource.of(file.toPath())) {
        TableReader stored = new ArrowIpcReader(bytes, ArrowIpcReader.UNCOMPRESSED);
        Map<String, String> metadata = new HashMap<>(stored.schema().metadata());
        String name = metadata.remove(NAME);
        if (name == null) {
          throw new InputException(file.toString(), "it does not name its table");
        }
        action.accept(name, stored.withMetadata(metadata), file.lastModified());
      } catch (IOException | MillraceException e) {
        log.warn(
            (e instanceof InputException ? "" : file + ": ")
                + e.getMessage()
                + "; this table stays on disk, and is not served");
      }
    }
  }

  /** Replaces the table's file in one step. For one thread at a time. */
  void write(TableStore.Entry entry) {
    String name = entry.name();
    Table table = entry.table();
    Map<String, String> metadata = new HashMap<>(table.schema().metadata());
    metadata.put(NAME, name);
    Path unfinished = folder.resolve(UNFINISHED);
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
        sync(folder.resolve(".."));
      }
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(unfinished))) {
        ArrowIpcWriter.writeStream(table.reader().withMetadata(metadata), out);
      }
      Files.setLastModifiedTime(unfinished, FileTime.fromMillis(entry.time()));
      sync(unfinished);
      Files.move(unfinished, fileOf(name), StandardCopyOption.ATOMIC_MOVE);
      sync(folder);
    } catch (IOException e) {
      unfinished.toFile().delete();
      throw new InputException(
          folder.toString(), "the table cannot be written: " + InputException.describe(e));
    }
  }

  boolean delete(String name) {
    try {
      if (!Files.deleteIfExists(fileOf(name))) {
        return false;
      }
      sync(folder);
      return true;
    } catch (IOException e) {
      throw new InputException(
          folder.toString(), "the table cannot be deleted: " + InputException.describe(e));
    }
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
