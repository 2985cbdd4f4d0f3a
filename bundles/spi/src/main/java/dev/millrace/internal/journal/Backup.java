package dev.millrace.internal.journal;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The files that make up a consistent copy of a data directory. They stay as they are until this is
 * closed. For one thread.
 */
@ProviderType
public interface Backup extends AutoCloseable {
  /** The name is a path within the directory, and the time is in milliseconds since 1970. */
  record File(String name, long bytes, long modified) {
    public File {
      requireNonNull(name, "name");
    }
  }

  /**
   * What there is.
   *
   * @param hub tells the data directory from every other, and from its copies
   * @param manifest the text of the copy's manifest
   */
  record Listing(String hub, String manifest, List<File> files) {
    public Listing {
      requireNonNull(hub, "hub");
      requireNonNull(manifest, "manifest");
      files = List.copyOf(files);
    }
  }

  /** What a run did, and what the copy then holds. */
  record Result(
      long copiedFiles, long copiedBytes, long totalBytes, long recordings, long tables) {}

  /** Takes the next piece of a file. */
  @FunctionalInterface
  interface Receiver {
    void accept(byte[] bytes) throws InterruptedException;
  }

  Listing listing();

  /**
   * Gives the bytes of some of the files, in order. No piece spans two files. It is called once.
   */
  void copy(List<String> names, Receiver receiver) throws InterruptedException;

  @Override
  void close();
}
