package dev.millrace.journal;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.internal.read.Lease;
import dev.millrace.internal.read.ListedStore;
import dev.millrace.journal.directory.Folder;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.PartlyHidden;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.directory.SegmentReader;
import dev.millrace.journal.index.Contents;
import dev.millrace.journal.index.LazyPart;
import dev.millrace.journal.index.SegmentIndex;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Opens the parts of the hub's own closed segments, which the caller has pinned. A segment whose
 * index is missing or damaged is read through, and gets a new one. Any thread may use it.
 */
final class SegmentFiles {
  private static final int MAX_INDEXES = 128;

  /** What reading a segment through has found. */
  private record Scan(
      Contents contents, Map<StoreId, Contents.Counts> counts, List<InputException> damage) {}

  private final LockedDirectory locked;
  private final DamagedSegments damaged;
  private final Map<String, SegmentIndex> indexes = new ConcurrentHashMap<>();

  /** Guarded by itself, so that one scan runs at a time. */
  private final Map<String, SoftReference<Scan>> scans = new HashMap<>();

  SegmentFiles(LockedDirectory locked, DamagedSegments damaged) {
    this.locked = locked;
    this.damaged = damaged;
  }

  ByteSource file(String name) {
    return new PinnedFile(locked.directory.resolve(name));
  }

  /**
   * The index of a damaged segment still lists the lost chunks, so that only a reader who needs one
   * of them fails.
   */
  ChunkSource part(Placements.Placed place, Lease lease) {
    Segment segment = place.segment();
    StoreId id = place.part().store();
    DamagePolicy onDamage = damaged.noting(lease.onDamage());
    Supplier<ChunkSource> scanned = () -> scanned(place, onDamage);
    return PartlyHidden.of(
        new LazyPart(
            id,
            () ->
                index(segment)
                    .store(
                        id,
                        file(Segment.indexOf(segment.name())),
                        file(segment.name()),
                        lease::charge,
                        onDamage),
            scanned,
            damaged.has(segment)),
        place.part().hidden());
  }

  private SegmentIndex index(Segment segment) {
    if (indexes.size() > MAX_INDEXES) {
      indexes.clear();
    }
    return indexes.computeIfAbsent(
        segment.name(), name -> new SegmentIndex(file(Segment.indexOf(name)), segment.bytes()));
  }

  /** Makes the index of a segment that has none. */
  void ensureIndex(Segment segment) {
    if (!damaged.has(segment)
        && Files.notExists(locked.directory.resolve(Segment.indexOf(segment.name())))) {
      scan(segment).damage.forEach(damaged.logging()::handle);
    }
  }

  private ChunkSource scanned(Placements.Placed place, DamagePolicy onDamage) {
    StoreId id = place.part().store();
    Scan scan = scan(place.segment());
    ListedStore store =
        Objects.requireNonNullElseGet(
            scan.contents.store(id, Long.MAX_VALUE, file(place.segment().name()), onDamage),
            () -> new ListedStore(id));
    if (readable(place.part(), scan).rows() < place.part().rows()) {
      scan.damage.forEach(onDamage::handle);
      store.horizon = Horizon.UNKNOWN_LOSS;
    }
    return store;
  }

  /**
   * What can still be read of a part. The manifest keeps the original counts, since they measure
   * the loss.
   */
  StoreSummary readable(Placements.Placed place) {
    Segment.Part part = place.part();
    return damaged.has(place.segment())
        ? readable(part, scan(place.segment()))
        : new StoreSummary(part.store(), part.rows(), part.chunks());
  }

  private static StoreSummary readable(Segment.Part part, Scan scan) {
    Contents.Counts counts = scan.counts.get(part.store());
    return new StoreSummary(
        part.store(), counts == null ? 0 : counts.rows(), counts == null ? 0 : counts.chunks());
  }

  private Scan scan(Segment segment) {
    synchronized (scans) {
      scans.values().removeIf(kept -> kept.get() == null);
      SoftReference<Scan> kept = scans.get(segment.name());
      Scan scan = kept == null ? null : kept.get();
      if (damaged.takeNews(segment) || scan == null) {
        scan = readThrough(segment);
        scans.put(segment.name(), new SoftReference<>(scan));
      }
      return scan;
    }
  }

  private Scan readThrough(Segment segment) {
    Contents contents = new Contents();
    List<InputException> damage = new ArrayList<>();
    Folder folder = Folder.of(locked.directory);
    try (SegmentReader file = new SegmentReader(folder.open(segment.name()), segment)) {
      file.scan(contents, DamagePolicy.skip(damage::add));
    } catch (NoSuchFileException e) {
      damage.add(SegmentReader.missing(folder, segment));
    } catch (IOException e) {
      throw new InputException(folder.nameOf(segment.name()), InputException.describe(e));
    }
    if (damage.isEmpty()) {
      locked.writeIndex(segment.name(), contents, segment.bytes());
      indexes.remove(segment.name());
    }
    return new Scan(contents, contents.counts(), damage);
  }
}
