package dev.millrace.launcher;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.SplittableRandom;

/**
 * The framework's storage: a directory of this process alone, removed when it ends. The directory
 * of a process that was killed is removed by the next one, since it would take up memory for good.
 */
final class Scratch {
  private static final String PREFIX = "millrace-";

  /** A file that has this name only once its process has locked it. */
  private static final String OWNER = "owner";

  private Scratch() {}

  /**
   * Creates the directory, on a RAM disk if there is one, since Felix writes a few small files per
   * bundle. Its name comes from the clock, because the JDK's temporary names must first seed a
   * secure generator, which slows the start.
   */
  static Path create() throws IOException {
    Path memory = Path.of("/dev/shm");
    Path parent = Files.isWritable(memory) ? memory : Path.of(System.getProperty("java.io.tmpdir"));
    Path directory =
        parent.resolve(
            PREFIX + Long.toHexString(new SplittableRandom(System.nanoTime()).nextLong()));

    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectory(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectory(directory);
    }
    Path unlocked = directory.resolve("unlocked");
    FileChannel owner = FileChannel.open(unlocked, CREATE_NEW, WRITE);
    // The hook also keeps the channel from the garbage collector, which would release the lock.
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> release(directory, owner), "millrace-cleanup"));
    try {
      owner.lock();
      Files.move(unlocked, directory.resolve(OWNER));
    } catch (IOException hasNoLocks) {
      return directory;
    }
    for (String name : Objects.requireNonNullElse(parent.toFile().list(), new String[0])) {
      if (name.matches(PREFIX + "[0-9a-f]{1,16}") && !directory.endsWith(name)) {
        deleteIfAbandoned(parent.resolve(name), directory);
      }
    }
    return directory;
  }

  /** Other users can write to the parent too, so their directories and links are left alone. */
  private static void deleteIfAbandoned(Path other, Path own) {
    try {
      if (Files.isDirectory(other, NOFOLLOW_LINKS)
          && Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
        try (FileChannel owner = FileChannel.open(other.resolve(OWNER), WRITE)) {
          if (owner.tryLock() != null) {
            delete(other.toFile());
          }
        }
      }
    } catch (IOException e) {
      // It is not a framework's storage, or its process is just starting or ending.
    }
  }

  private static void release(Path directory, FileChannel owner) {
    try (owner) {
      delete(directory.toFile());
    } catch (IOException e) {
      // The lock ends with the process in any case.
    }
  }

  private static void delete(File file) {
    if (!file.delete()) {
      for (File child : Objects.requireNonNullElse(file.listFiles(), new File[0])) {
        delete(child);
      }
      file.delete();
    }
  }
}
