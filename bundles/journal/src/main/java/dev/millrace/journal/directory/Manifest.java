package dev.millrace.journal.directory;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says which segments make up a data directory. A change counts once {@value #FILE} is replaced.
 *
 * @param nextNumber goes into the name of the next file
 * @param segments oldest first
 * @param garbage files that are not finished, or no longer needed. No other file is ever deleted.
 */
public record Manifest(long nextNumber, List<Segment> segments, List<String> garbage) {
  public static final String FILE = "manifest.json";
  static final Manifest EMPTY = new Manifest(1, List.of(), List.of());

  public Manifest {
    segments = List.copyOf(segments);
    garbage = List.copyOf(garbage);
    garbage.forEach(Segment::requireName);
  }

  /**
   * Reads a directory's manifest, in any format that a release has written.
   *
   * @throws InputException if there is none, or it is damaged or of a later format
   */
  public static Manifest read(Folder folder) {
    try (ByteSource file = folder.open(FILE)) {
      return ManifestJson.parse(file.name(), file.stream(0).readAllBytes());
    } catch (NoSuchFileException e) {
      throw new InputException(
          folder.name(), "this is a directory, and no hub's data directory: it has no " + FILE);
    } catch (IOException e) {
      throw new InputException(folder.nameOf(FILE), InputException.describe(e));
    }
  }

  /** What the segments and their indexes take. */
  public long bytes() {
    return segments.stream().mapToLong(Segment::diskBytes).sum();
  }

  /**
   * Returns a manifest that has this segment at its end, or in place of the segment with the same
   * name. A store that was dropped from the replaced segment stays dropped.
   */
  public Manifest with(Segment segment) {
    List<Segment> changed = new ArrayList<>(segments);
    if (find(segment.name()).isEmpty()) {
      changed.add(segment);
    } else {
      changed.replaceAll(
          old ->
              old.name().equals(segment.name())
                  ? segment.dropping(old.droppedStores()::contains)
                  : old);
    }
    return new Manifest(nextNumber, changed, garbage);
  }

  public Optional<Segment> find(String name) {
    return segments.stream().filter(segment -> segment.name().equals(name)).findAny();
  }

  public Manifest withGarbage(Collection<String> names) {
    return new Manifest(
        nextNumber, segments, Stream.concat(garbage.stream(), names.stream()).toList());
  }

  /** With these stores dropped from every segment, and from all that an open one may still get. */
  public Manifest dropping(Set<StoreId> stores) {
    return new Manifest(
        nextNumber,
        segments.stream()
            .map(
                segment ->
                    segment.state() == Segment.State.OPEN
                        ? segment.excluding(stores)
                        : segment.dropping(stores::contains))
            .toList(),
        garbage);
  }

  /** Without some segments, which become garbage. */
  public Manifest without(List<Segment> removed) {
    return replacing(removed, Map.of());
  }

  /**
   * Returns a manifest in which new segments replace the inputs. If a store or entity was dropped
   * from the inputs while the new segments were being written, it is dropped from those too.
   * Likewise, if the inputs have lost their forwarding marks, so do the new segments.
   *
   * @param outputs by the name of the input whose place they take. One of them may be that input
   *     itself.
   */
  public Manifest replacing(List<Segment> inputs, Map<String, List<Segment>> outputs) {
    Map<String, Segment> before =
        inputs.stream().collect(Collectors.toMap(Segment::name, input -> input));
    Set<StoreId> dropped = new HashSet<>();
    boolean unmarked = false;
    Map<StoreId, Set<EntityPath>> hidden = new HashMap<>();
    for (Segment now : segments) {
      Segment planned = before.get(now.name());
      if (planned != null) {
        unmarked |= planned.isForwarded() && !now.isForwarded();
        Set<StoreId> since = new HashSet<>(now.droppedStores());
        since.removeAll(planned.droppedStores());
        dropped.addAll(since);
        for (int i = 0; i < now.parts().size(); i++) {
          Set<EntityPath> more = new HashSet<>(now.parts().get(i).hidden());
          more.removeAll(planned.parts().get(i).hidden());
          if (!more.isEmpty()) {
            hidden
                .computeIfAbsent(now.parts().get(i).store(), unused -> new HashSet<>())
                .addAll(more);
          }
        }
      }
    }
    List<Segment> changed = new ArrayList<>();
    Set<String> unneeded = new LinkedHashSet<>(garbage);
    unneeded.addAll(before.keySet());
    for (Segment segment : segments) {
      if (!before.containsKey(segment.name())) {
        changed.add(segment);
      }
      for (Segment output : outputs.getOrDefault(segment.name(), List.of())) {
        changed.add(
            (unmarked ? output.markedForwarded(false) : output)
                .dropping(dropped::contains)
                .hiding(hidden));
        unneeded.remove(output.name());
      }
    }
    return new Manifest(nextNumber, changed, List.copyOf(unneeded));
  }

  /** With each segment changed. */
  public Manifest map(UnaryOperator<Segment> change) {
    return new Manifest(nextNumber, segments.stream().map(change).toList(), garbage);
  }
}
