package dev.millrace.journal.directory;

import dev.millrace.api.ingest.ByteSource;
import java.io.IOException;
import java.nio.file.Path;

/** A data directory on any file system. */
public interface Folder {
  /** What messages call it. */
  String name();

  /** What messages call one of its files. */
  String nameOf(String file);

  /**
   * Opens a file, which stays readable if it is deleted afterwards, where the file system allows
   * that.
   *
   * @throws NoSuchFileException if it is not there
   */
  ByteSource open(String file) throws IOException;

  static Folder of(Path directory) {
    return new Folder() {
      @Override
      public String name() {
        return directory.toString();
      }

      @Override
      public String nameOf(String file) {
        return directory.resolve(file).toString();
      }

      @Override
      public ByteSource open(String file) throws IOException {
        return ByteSource.of(nameOf(file), directory.resolve(file));
      }
    };
  }
}
