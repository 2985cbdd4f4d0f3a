package dev.millrace.journal.directory;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.internal.journal.DataDirectory;
import dev.millrace.internal.journal.StoreSummary;
import dev.millrace.internal.query.StoreUnion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds some segments of a data directory open, so that compaction and deletion cannot take them
 * away.
 */
public final class DirectoryReader implements DataDirectory {
  private static final int ATTEMPTS = 20;

  private final List<SegmentReader> segments = new ArrayList<>();
  private final DamagePolicy onDamage;

  /** An open segment has to be read through, and the manifest says nothing of it. */
  private final Map<SegmentReader, List<ChunkSource>> scanned = new HashMap<>();

  /** Opens segments that nobody else deletes meanwhile. */
  public DirectoryReader(Path directory, List<Segment> listed, DamagePolicy onDamage) {
    this.onDamage = onDamage;
    boolean opened = false;
    try {
      for (Segment segment : listed) {
        if (!segment.isEmptied()) {
          add(directory, segment);
        }
      }
      opened = true;
    } finally {
      if (!opened) {
        close();
      }
    }
  }

  private void add(Path directory, Segment segment) {
    Path file = directory.resolve(segment.name());
    try {
      if (Files.exists(file)) {
        SegmentReader reader = new SegmentReader(directory, segment);
        segments.add(reader);
        if (!segment.hasFooter() && reader.isUnstarted()) {
          segments.remove(segments.size() - 1).close();
        }
      } else if (segment.state() != Segment.State.OPEN) {
        onDamage.handle(
            new InputException(
                file.toString(),
                0,
                segment.bytes(),
                "the manifest lists this file, and it is missing; it had "
                    + segment.describeContents()));
      }
    } catch (IOException e) {
      throw new InputException(file.toString(), InputException.describe(e));
    }
  }

  /** Opens all of a directory, starting again if a hub replaces a segment meanwhile. */
  public static DirectoryReader open(Path directory, DamagePolicy onDamage) {
    for (int attempt = 1; ; attempt++) {
      Manifest manifest = Manifest.read(directory);
      List<InputException> missing = new ArrayList<>();
      AtomicReference<Consumer<InputException>> listener = new AtomicReference<>(missing::add);
      DirectoryReader reader = null;
      try {
        reader =
            new DirectoryReader(
                directory,
                manifest.segments(),
                DamagePolicy.skip(problem -> requireNonNull(listener.get()).accept(problem)));
      } catch (InputException e) {
        missing.add(e);
      }
      boolean complete =
          missing.isEmpty()
              && reader != null
              && reader.segments.size()
                  == manifest.segments().stream().filter(segment -> !segment.isEmptied()).count();
      if (complete || attempt == ATTEMPTS || Manifest.read(directory).equals(manifest)) {
        listener.set(onDamage::handle);
        return checked(reader, missing, onDamage);
      } else if (reader != null) {
        reader.close();
      }
    }
  }

  private static DirectoryReader checked(
      @Nullable DirectoryReader reader, List<InputException> missing, DamagePolicy onDamage) {
    if (reader == null) {
      throw missing.get(missing.size() - 1);
    }
    if (!missing.isEmpty() && onDamage.stops()) {
      reader.close();
    }
    missing.forEach(onDamage::handle);
    return reader;
  }

  /** Oldest first. */
  public List<SegmentReader> segments() {
    return Collections.unmodifiableList(segments);
  }

  @Override
  public List<DataDirectory.File> files() {
    return segments.stream()
        .map(reader -> new DataDirectory.File(reader, reader.segment.hasFooter()))
        .toList();
  }

  private List<ChunkSource> storesOf(SegmentReader reader) {
    return reader.segment.state() == Segment.State.OPEN
        ? scanned.computeIfAbsent(reader, unused -> reader.stores(onDamage))
        : reader.stores(onDamage);
  }

  private List<Segment.Part> partsOf(SegmentReader reader) {
    return reader.segment.state() == Segment.State.OPEN
        ? Summary.of(storesOf(reader), 0).parts()
        : reader.segment.liveParts();
  }

  @Override
  public List<StoreSummary> summaries() {
    return summarise(segments.stream().flatMap(reader -> partsOf(reader).stream()));
  }

  /** Adds up the parts of each store. */
  public static List<StoreSummary> summarise(Stream<Segment.Part> parts) {
    Map<StoreId, StoreSummary> stores = new LinkedHashMap<>();
    parts.forEachOrdered(
        part ->
            stores.merge(
                part.store(),
                new StoreSummary(part.store(), part.rows(), part.chunks()),
                (a, b) -> new StoreSummary(a.id(), a.rows() + b.rows(), a.chunks() + b.chunks())));
    return List.copyOf(stores.values());
  }

  @Override
  public List<ChunkSource> stores(
      Set<StoreId> stores, BiPredicate<StoreId, EntityPath> entities, long maxChunks) {
    StoreUnion union = new StoreUnion();
    for (SegmentReader reader : segments) {
      List<Segment.Part> parts =
          partsOf(reader).stream().filter(part -> stores.contains(part.store())).toList();
      boolean checkpoint = reader.segment.state() == Segment.State.CHECKPOINT;
      parts.forEach(part -> union.add(part.store(), checkpoint ? part.horizon() : Horizon.NONE));
      for (ChunkSource store : parts.isEmpty() ? List.<ChunkSource>of() : storesOf(reader)) {
        if (stores.contains(store.id())) {
          union.add(store, entity -> entities.test(store.id(), entity));
        }
      }
      if (union.chunkCount() > maxChunks) {
        throw new LimitExceededException("the number of chunks", union.chunkCount(), maxChunks);
      }
    }
    return union.stores();
  }

  @Override
  public MessageSource messages() {
    Deque<MessageSource> sources = new ArrayDeque<>();
    for (SegmentReader reader : segments) {
      sources.add(reader.messages(onDamage));
      if (reader.segment.state() == Segment.State.CHECKPOINT) {
        Iterator<Segment.Part> parts = reader.segment.liveParts().iterator();
        sources.add(unused -> parts.hasNext() ? horizonOf(parts.next()) : null);
      }
    }
    return maxMessages -> {
      MessageBatch batch = null;
      while (!sources.isEmpty() && (batch = sources.element().next(maxMessages)) == null) {
        sources.remove();
      }
      return batch;
    };
  }

  private static MessageBatch horizonOf(Segment.Part part) {
    return MessageBatch.of(List.of(new Message.RaiseHorizon(part.store(), part.horizon())));
  }

  @Override
  public void close() {
    for (SegmentReader reader : segments) {
      try {
        reader.close();
      } catch (IOException e) {
        throw new InputException(reader.name(), InputException.describe(e));
      }
    }
  }
}
