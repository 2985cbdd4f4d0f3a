package dev.millrace.sql;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.arrow.c.jni.JniWrapper;

/**
 * Unpacks DuckDB's library once, into the folder that {@code bin/millrace} has put on the library
 * path. Left to itself, the driver would unpack 70 MB to a temporary file at each start.
 */
final class NativeLibrary {
  /** The property that names the folder. */
  static final String FOLDER = "millrace.duckdb";

  private NativeLibrary() {}

  static void load() {
    Path jar = Path.of(System.getProperty("millrace.home", "."), "lib", "duckdb_jdbc.jar");
    String folder = System.getProperty(FOLDER);
    try {
      if (folder != null) {
        unpack(jar, Path.of(folder, System.mapLibraryName("duckdb_java")));
      }
      Class.forName("org.duckdb.DuckDBNative");
      JniWrapper.get();
    } catch (IOException e) {
      throw new InputException(
          String.valueOf(folder), "DuckDB cannot be unpacked here: " + InputException.describe(e));
    } catch (ClassNotFoundException | LinkageError e) {
      throw new InputException(
          jar.toString(),
          "DuckDB cannot be loaded on this system: "
              + Objects.requireNonNullElse(e.getCause(), e).getMessage());
    }
  }

  private static void unpack(Path jar, Path library) throws IOException {
    if (Files.exists(library)
        && Files.getLastModifiedTime(library).equals(Files.getLastModifiedTime(jar))) {
      return;
    }
    String system = System.getProperty("os.name", "").startsWith("Mac") ? "macos" : "linux";
    String processor =
        Set.of("aarch64", "arm64").contains(System.getProperty("os.arch")) ? "arm64" : "amd64";
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry entry = zip.getEntry("libduckdb_java.so_" + system + "_" + processor);
      if (entry == null) {
        throw new IOException("it has no library for " + system + " on " + processor);
      }
      Path unfinished =
          Files.createDirectories(requireNonNull(library.getParent()))
              .resolve("unfinished-" + ProcessHandle.current().pid());
      unfinished.toFile().deleteOnExit();
      Files.copy(zip.getInputStream(entry), unfinished, StandardCopyOption.REPLACE_EXISTING);
      Files.move(
          Files.setLastModifiedTime(unfinished, Files.getLastModifiedTime(jar)),
          library,
          StandardCopyOption.ATOMIC_MOVE);
    }
  }
}
