package dev.millrace.journal;

import dev.millrace.journal.directory.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A real disk that can be made full, and that knows what a power cut would leave: only what was
 * synced.
 */
public final class WatchedDisk implements Disk {
  /** A directory's files, and how much of the data had been acknowledged then. */
  public record Image(Map<String, byte[]> files, long acknowledged) {
    Path writeTo(Path directory) throws IOException {
      Files.createDirectories(directory);
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        Files.write(directory.resolve(file.getKey()), file.getValue());
      }
      return directory;
    }
  }

  public final List<Image> images = new ArrayList<>();
  public volatile boolean recording;
  public volatile boolean full;
  public volatile boolean syncFails;
  public final AtomicLong failedWrites = new AtomicLong();

  private final Random random = new Random(1);
  private final Map<Object, byte[]> contents = new HashMap<>();
  private final Map<String, Object> names = new HashMap<>();

  /** Open files keep their inode numbers from being given out again. */
  private final Map<Object, FileChannel> inodes = new HashMap<>();

  private long acknowledged;

  private Object inode(Path file) throws IOException {
    FileChannel channel = FileChannel.open(file);
    Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    if (inodes.putIfAbsent(key, channel) != null) {
      channel.close();
    }
    return key;
  }

  @Override
  public synchronized void sync(Path file, FileChannel channel) throws IOException {
    if (syncFails) {
      throw new IOException("Input/output error");
    }
    if (recording) {
      cutPower();
      contents.put(inode(file), Files.readAllBytes(file));
    }
  }

  @Override
  public synchronized void syncDirectory(Path directory) throws IOException {
    if (recording && Files.exists(directory.resolve("lock"))) {
      cutPower();
      names.clear();
      for (String name :
          directory
              .toFile()
              .list(
                  (unused, name) ->
                      name.matches(".*\\.(rrd|idx)") || name.equals("manifest.json"))) {
        names.put(name, inode(directory.resolve(name)));
      }
    }
  }

  /** Starts recording, with the files that a directory has now as synced. */
  public synchronized void startFrom(Path directory) throws IOException {
    for (String name : directory.toFile().list()) {
      Path file = directory.resolve(name);
      names.put(name, inode(file));
      contents.put(inode(file), Files.readAllBytes(file));
    }
    recording = true;
  }

  public synchronized void acknowledge(long count) throws IOException {
    acknowledged = count;
    cutPower();
  }

  /**
   * After its synced bytes, a file has none of the others, some of them, or zeros in their place.
   */
  private void cutPower() throws IOException {
    Map<String, byte[]> files = new HashMap<>();
    for (Map.Entry<String, Object> name : names.entrySet()) {
      byte[] synced = contents.getOrDefault(name.getValue(), new byte[0]);
      FileChannel now = inodes.get(name.getValue());
      int fate = random.nextInt(3);
      byte[] left =
          Arrays.copyOf(
              synced,
              synced.length
                  + (fate == 0 ? 0 : random.nextInt((int) now.size() - synced.length + 1)));
      if (fate == 1) {
        now.read(ByteBuffer.wrap(left), 0);
      }
      files.put(name.getKey(), left);
    }
    images.add(new Image(files, acknowledged));
  }

  /** A full disk takes part of a write, and then fails. */
  @Override
  public void write(FileChannel channel, ByteBuffer bytes, long position) throws IOException {
    if (!full) {
      channel.write(bytes, position);
    } else if (failedWrites.getAndIncrement() % 2 == 0) {
      bytes.position(
          bytes.position()
              + channel.write(
                  bytes.slice(bytes.position(), Math.min(7, bytes.remaining())), position));
    } else {
      throw new IOException("No space left on device");
    }
  }

  public void close() throws IOException {
    for (FileChannel channel : inodes.values()) {
      channel.close();
    }
  }
}
