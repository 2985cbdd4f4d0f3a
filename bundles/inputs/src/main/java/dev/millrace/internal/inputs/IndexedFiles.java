package dev.millrace.internal.inputs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Lease;
import dev.millrace.internal.read.Shelf;
import dev.millrace.rrd.RrdFile;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Any number of .rrd files, read through their footers. A file without a footer is read once from
 * start to end, to index it. No file stays open.
 */
public final class IndexedFiles implements Shelf {
  private final Map<StoreId, List<ChunkSource>> parts = new LinkedHashMap<>();
  private final Map<StoreId, List<Path>> files = new HashMap<>();

  public IndexedFiles(List<Path> paths, DamagePolicy onDamage, Consumer<InputException> warnings) {
    List<ForkJoinTask<List<ChunkSource>>> indexes =
        paths.stream()
            .map(path -> ForkJoinTask.adapt(() -> index(path, onDamage, warnings)).fork())
            .toList();
    // The pool's threads take tasks from the front, so this thread helps from the back.
    for (int i = indexes.size() - 1; i >= 0 && indexes.get(i).tryUnfork(); i--) {
      indexes.get(i).quietlyInvoke();
    }
    for (int i = 0; i < paths.size(); i++) {
      for (ChunkSource store : indexes.get(i).join()) {
        parts.computeIfAbsent(store.id(), unused -> new ArrayList<>(1)).add(store);
        files.computeIfAbsent(store.id(), unused -> new ArrayList<>(1)).add(paths.get(i));
      }
    }
  }

  static List<ChunkSource> index(
      Path path, DamagePolicy onDamage, Consumer<InputException> warnings) {
    try (ByteSource open = ByteSource.of(path)) {
      Reopened bytes = new Reopened(path, open);
      List<ChunkSource> stores = RrdFile.list(bytes, onDamage, warnings);
      bytes.open = null;
      return stores;
    } catch (IOException e) {
      throw new InputException(path.toString(), InputException.describe(e));
    }
  }

  /** Whether a path is a plain file that begins as a recording does. */
  public static boolean takes(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = new FileInputStream(file.toFile())) {
      return Arrays.equals(in.readNBytes(3), "RRF".getBytes(US_ASCII));
    } catch (IOException reportedWhenItIsRead) {
      return false;
    }
  }

  /** The files that hold a part of a store. */
  public List<Path> filesOf(StoreId store) {
    return files.getOrDefault(store, List.of());
  }

  @Override
  public List<StoreId> ids() {
    return List.copyOf(parts.keySet());
  }

  @Override
  public @Nullable Holding take(StoreId id, Lease lease) {
    List<ChunkSource> found = parts.get(id);
    return found == null ? null : new Holding(found, Holding.Repeats.POSSIBLE, Horizon.NONE, id);
  }

  /**
   * Once it is indexed, a file is opened for each read, since there may be more files than a
   * process can hold open.
   */
  private static final class Reopened implements ByteSource {
    private final Path path;
    private final long size;
    private final @Nullable Object identity;
    volatile @Nullable ByteSource open;

    Reopened(Path path, ByteSource open) throws IOException {
      this.path = path;
      this.open = open;
      this.size = open.size();
      this.identity = identity();
    }

    private @Nullable Object identity() throws IOException {
      return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }

    @Override
    public String name() {
      return path.toString();
    }

    @Override
    public long size() {
      return size;
    }

    @Override
    public int read(long position, byte[] target, int at, int length) throws IOException {
      ByteSource held = open;
      if (held != null) {
        return held.read(position, target, at, length);
      }
      try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
        if (!Objects.equals(identity, identity())) {
          throw new IOException("the file was replaced while it was being read");
        }
        file.seek(position);
        return file.read(target, at, length);
      }
    }

    @Override
    public void close() {}
  }
}
