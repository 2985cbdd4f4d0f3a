package dev.millrace.journal.directory;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Lease;
import dev.millrace.internal.read.ListedStore;
import dev.millrace.internal.read.Shelf;
import dev.millrace.journal.index.LazyPart;
import dev.millrace.journal.index.SegmentIndex;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The recordings of a data directory, for a process other than its hub. It cannot keep the hub from
 * deleting files, so it opens all files of a recording when that is taken, and reads the manifest
 * again if one has gone.
 */
public final class DirectoryShelf implements Shelf {
  private static final int MAX_INDEXES = 64;

  /** A segment that has no usable index, and stays open. */
  private final class Unindexed {
    final SegmentReader file;
    SoftReference<Map<StoreId, ChunkSource>> stores = new SoftReference<>(null);

    Unindexed(SegmentReader file) {
      this.file = file;
    }

    synchronized Map<StoreId, ChunkSource> stores() {
      Map<StoreId, ChunkSource> known = stores.get();
      if (known == null) {
        known = new LinkedHashMap<>();
        for (ChunkSource store : file.stores(onDamage)) {
          known.put(store.id(), store);
        }
        stores = new SoftReference<>(known);
      }
      return known;
    }
  }

  private final Folder folder;
  private final DamagePolicy onDamage;

  // Guarded by this.
  private final Map<String, Unindexed> unindexed = new HashMap<>();
  private final Map<String, SegmentIndex> indexes = new HashMap<>();
  private final Set<String> reported = new HashSet<>();
  private Placements placements;

  /** Fails with an {@link InputException} if it is no data directory. */
  public DirectoryShelf(Folder folder, DamagePolicy onDamage) {
    this.folder = folder;
    this.onDamage = onDamage;
    this.placements = new Placements(Manifest.read(folder));
  }

  /** What the manifest that was read last says. */
  public synchronized Placements placements() {
    return placements;
  }

  @Override
  public synchronized List<StoreId> ids() {
    Map<StoreId, ChunkSource> open = retrying(this::inOpenSegment);
    Set<StoreId> ids = new LinkedHashSet<>(placements.ids());
    open.keySet().stream().filter(StoreId::isBlueprint).forEach(ids::remove);
    ids.addAll(open.keySet());
    return List.copyOf(ids);
  }

  @Override
  public synchronized @Nullable Holding take(StoreId id, Lease lease) {
    Holding holding = retrying(last -> hold(id, lease, last));
    return holding.parts().isEmpty() ? null : holding;
  }

  /**
   * Something that fails with {@link NoSuchFileException} if a file has gone, unless it is told
   * that this is the last try.
   */
  private interface Attempt<T> {
    T run(boolean last) throws IOException;
  }

  private <T> T retrying(Attempt<T> attempt) {
    boolean last = false;
    for (int count = 1; ; count++) {
      try {
        return attempt.run(last);
      } catch (NoSuchFileException gone) {
        Manifest now = Manifest.read(folder);
        last = count >= DirectoryReader.ATTEMPTS || now.equals(placements.manifest);
        placements = new Placements(now);
      } catch (IOException e) {
        throw new InputException(folder.name(), InputException.describe(e));
      }
    }
  }

  /**
   * The open segment is read through once, and counts as it was then. The hub lists it before it
   * makes the file.
   */
  private Map<StoreId, ChunkSource> inOpenSegment(boolean last) throws IOException {
    Segment open = placements.open();
    if (open == null) {
      return Map.of();
    }
    Unindexed segment;
    try {
      segment = unindexed(open);
    } catch (NoSuchFileException notYet) {
      if (last) {
        return Map.of();
      }
      throw notYet;
    }
    Map<StoreId, ChunkSource> stores =
        new LinkedHashMap<>(segment.file.isUnstarted() ? Map.of() : segment.stores());
    stores.keySet().removeAll(open.droppedStores());
    return stores;
  }

  private Unindexed unindexed(Segment segment) throws IOException {
    String key =
        segment.state() == Segment.State.OPEN ? segment.name() : segment.name() + " closed";
    Unindexed known = unindexed.get(key);
    if (known == null) {
      known = new Unindexed(new SegmentReader(folder.open(segment.name()), segment));
      unindexed.put(key, known);
    }
    return known;
  }

  private Holding hold(StoreId id, Lease lease, boolean last) throws IOException {
    List<Placements.Placed> places = placements.of(id);
    List<ChunkSource> parts = new ArrayList<>();
    for (Placements.Placed place : places) {
      try {
        parts.add(PartlyHidden.of(part(place.segment(), id, lease), place.part().hidden()));
      } catch (NoSuchFileException gone) {
        if (!last) {
          throw gone;
        } else if (reported.add(place.segment().name())) {
          onDamage.handle(SegmentReader.missing(folder, place.segment()));
        }
        parts.add(new ListedStore(id));
      }
    }
    Optional.ofNullable(inOpenSegment(last).get(id)).ifPresent(parts::add);
    Holding holding = Placements.holding(places, parts);
    Segment open = placements.open();
    return open != null && open.mayRepeat()
        ? new Holding(parts, Holding.Repeats.POSSIBLE, holding.lost(), null)
        : holding;
  }

  private ChunkSource part(Segment segment, StoreId id, Lease lease) throws IOException {
    ByteSource index;
    try {
      index = open(Segment.indexOf(segment.name()), lease);
    } catch (NoSuchFileException none) {
      Unindexed shared = unindexed(segment);
      Supplier<ChunkSource> source = () -> shared.stores().getOrDefault(id, new ListedStore(id));
      return new LazyPart(id, source, source, false);
    }
    SegmentReader file = new SegmentReader(open(segment.name(), lease), segment);
    if (file.size() < segment.bytes() && reported.add(segment.name())) {
      file.reportShortfall(onDamage);
    }
    return new LazyPart(
        id,
        () -> index(segment, index).store(id, index, file, lease::charge, lease.onDamage()),
        () -> file.scan(id, onDamage),
        segment.state() == Segment.State.DAMAGED || file.size() < segment.bytes());
  }

  private ByteSource open(String name, Lease lease) throws IOException {
    ByteSource file = folder.open(name);
    lease.onClose(() -> DirectoryReader.close(file));
    return file;
  }

  private synchronized SegmentIndex index(Segment segment, ByteSource file) {
    if (indexes.size() > MAX_INDEXES) {
      indexes.clear();
    }
    return indexes.computeIfAbsent(
        segment.name(), unused -> new SegmentIndex(file, segment.bytes()));
  }

  @Override
  public synchronized void close() {
    unindexed.values().forEach(segment -> DirectoryReader.close(segment.file));
  }
}
