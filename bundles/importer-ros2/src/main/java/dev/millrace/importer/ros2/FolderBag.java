package dev.millrace.importer.ros2;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.bag.Bag;
import dev.millrace.bag.bytes.Packing;
import dev.millrace.importer.mcap.format.McapBag;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The files of a bag, one after the other. Each is open only until its last block has been read.
 */
final class FolderBag implements Bag {
  private final BagMetadata described;
  private final Consumer<InputException> warnings;
  private final Iterator<Path> files;
  private final Set<Part> open = ConcurrentHashMap.newKeySet();
  private final Map<String, Map<String, String>> metadata = new TreeMap<>();
  private @Nullable Statistics statistics;
  private @Nullable Part current;

  FolderBag(BagMetadata described, Consumer<InputException> warnings) throws IOException {
    this.described = described;
    this.warnings = warnings;
    this.files = described.files().iterator();
    if (!described.custom().isEmpty()) {
      metadata.put("custom_data", new TreeMap<>(described.custom()));
    }
    current = files.hasNext() && described.start() == null ? new Part(files.next()) : null;
  }

  @Override
  public @Nullable Long start() {
    return described.start() != null || current == null ? described.start() : current.bag.start();
  }

  @Override
  public @Nullable Block next(Selection wanted) throws IOException {
    while (current != null || files.hasNext()) {
      Part part;
      try {
        part = current != null ? current : new Part(files.next());
      } catch (InputException e) {
        return new Block(
            0,
            sink -> {
              throw e;
            });
      }
      current = part;
      Block block = part.bag.next(wanted);
      if (block != null) {
        part.users.incrementAndGet();
        return new Block(block.bytes(), sink -> part.read(block, sink));
      }
      part.bag
          .metadata()
          .forEach(
              (name, entries) ->
                  metadata.computeIfAbsent(name, unused -> new TreeMap<>()).putAll(entries));
      statistics = described.files().size() == 1 ? part.bag.statistics() : null;
      current = null;
      part.release();
    }
    return null;
  }

  @Override
  public Map<String, Map<String, String>> metadata() {
    return metadata;
  }

  @Override
  public @Nullable Statistics statistics() {
    return statistics;
  }

  @Override
  public void close() throws IOException {
    for (Part part : open) {
      part.close();
    }
  }

  private final class Part {
    final AtomicInteger users = new AtomicInteger(1);
    final Bag bag;
    private final ByteSource bytes;
    private final @Nullable Scratch unpacked;

    Part(Path file) throws IOException {
      String name = file.toString();
      unpacked = name.endsWith(".zstd") ? Scratch.unpacking(file) : null;
      bytes = unpacked == null ? ByteSource.of(file) : ByteSource.of(name, unpacked.file);
      try {
        bag =
            McapBag.beginsWithMagic(ByteBuffer.wrap(bytes.stream(0).readNBytes(8)))
                ? new McapBag(bytes, warnings)
                : unpacked == null ? new SqliteBag(bytes) : new SqliteBag(name, unpacked.file);
      } catch (IOException | RuntimeException e) {
        closeBytes();
        throw e;
      }
      open.add(this);
    }

    void read(Block block, Sink sink) throws IOException {
      try {
        block
            .content()
            .read(
                !described.packsMessages()
                    ? sink
                    : (topic, position, logTime, publishTime, data, at, length) -> {
                      byte[] plain =
                          Packing.ZSTD.unpack(Arrays.copyOfRange(data, at, at + length), -1);
                      sink.accept(topic, position, logTime, publishTime, plain, 0, plain.length);
                    });
      } finally {
        release();
      }
    }

    void release() throws IOException {
      if (users.decrementAndGet() == 0) {
        close();
      }
    }

    void close() throws IOException {
      if (open.remove(this)) {
        bag.close();
        closeBytes();
      }
    }

    private void closeBytes() throws IOException {
      bytes.close();
      if (unpacked != null) {
        unpacked.close();
      }
    }
  }
}
