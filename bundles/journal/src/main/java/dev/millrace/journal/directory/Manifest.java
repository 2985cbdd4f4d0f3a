package dev.millrace.journal.directory;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file that says which segments make up a data directory. A change counts once this is
 * replaced.
 *
 * @param nextNumber goes into the name of the next file
 * @param segments oldest first
 * @param garbage files that are not finished, or no longer needed. No other file is ever deleted.
 */
public record Manifest(int format, long nextNumber, List<Segment> segments, List<String> garbage) {
  public static final String FILE = "manifest.json";
  static final int FORMAT = 1;
  static final Manifest EMPTY = new Manifest(FORMAT, 1, List.of(), List.of());

  static final ObjectMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .build();

  public Manifest {
    segments = List.copyOf(segments);
    garbage = List.copyOf(garbage);
    garbage.forEach(Segment::requireName);
  }

  /**
   * Reads a directory's manifest.
   *
   * @throws InputException if there is none, or it is damaged or of a later format
   */
  static Manifest read(Path directory) {
    Path file = directory.resolve(FILE);
    try {
      return parse(file.toString(), Files.readAllBytes(file));
    } catch (NoSuchFileException e) {
      throw new InputException(
          directory.toString(),
          "this is a directory, and no hub's data directory: it has no " + FILE);
    } catch (IOException e) {
      throw new InputException(file.toString(), InputException.describe(e));
    }
  }

  /** Likewise, from the bytes of a file of this name. */
  public static Manifest parse(String file, byte[] bytes) throws IOException {
    try {
      JsonNode tree = JSON.readTree(bytes);
      int format = tree.path("format").asInt(0);
      if (format != FORMAT) {
        throw new InputException(
            file,
            format > FORMAT
                ? "the directory has format "
                    + format
                    + ", which needs a later Millrace; this one knows format "
                    + FORMAT
                : "this is no manifest of a Millrace data directory");
      }
      return JSON.treeToValue(tree, Manifest.class);
    } catch (JacksonException e) {
      String place =
          e.getLocation() == null || e.getLocation().getLineNr() < 1
              ? ""
              : " at line "
                  + e.getLocation().getLineNr()
                  + ", column "
                  + e.getLocation().getColumnNr();
      throw new InputException(
          file,
          "the manifest is damaged"
              + place
              + "; each .rrd file beside it can still be read by itself");
    }
  }

  public long bytes() {
    return segments.stream().mapToLong(Segment::bytes).sum();
  }

  /**
   * With a segment at the end, or in place of the one of its name. A store that was dropped from
   * that one stays dropped.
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
    return new Manifest(format, nextNumber, changed, garbage);
  }

  public Optional<Segment> find(String name) {
    return segments.stream().filter(segment -> segment.name().equals(name)).findAny();
  }

  public Manifest withGarbage(String name) {
    return new Manifest(
        format, nextNumber, segments, Stream.concat(garbage.stream(), Stream.of(name)).toList());
  }

  /** With these stores dropped from every segment, and from all that an open one may still get. */
  public Manifest dropping(Set<StoreId> stores) {
    return new Manifest(
        format,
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

  /**
   * With one segment, or none, in the place of some consecutive ones. A store that was dropped from
   * them meanwhile is dropped from it.
   */
  public Manifest replacing(List<Segment> inputs, @Nullable Segment output) {
    Set<String> names = inputs.stream().map(Segment::name).collect(Collectors.toSet());
    List<Segment> changed = new ArrayList<>();
    Map<StoreId, Boolean> dropped = new HashMap<>();
    int at = 0;
    for (Segment segment : segments) {
      if (names.contains(segment.name())) {
        segment.parts().forEach(part -> dropped.put(part.store(), part.dropped()));
        at = changed.size();
      } else {
        changed.add(segment);
      }
    }
    List<String> unneeded = new ArrayList<>(garbage);
    unneeded.addAll(names);
    if (output != null) {
      changed.add(at, output.dropping(store -> dropped.getOrDefault(store, false)));
      unneeded.remove(output.name());
    }
    return new Manifest(format, nextNumber, changed, unneeded);
  }
}
