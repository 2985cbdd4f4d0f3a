package dev.millrace.journal.directory;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The manifest as a file. Format 2 names each store once, and gives a segment's parts as rows of
 * numbers, since a segment may have thousands. Format 1 is read, and the next change replaces it.
 */
final class ManifestJson {
  static final ObjectMapper JSON =
      JsonMapper.builder()
          // The shared factory would keep this bundle's classes after an update.
          .typeFactory(TypeFactory.createDefaultInstance())
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .build();

  private static final int FORMAT = 2;
  private static final long HAS_STATIC = 1;
  private static final long DROPPED = 2;
  private static final long FORWARDED = 4;

  private record Second(
      int format,
      long nextNumber,
      List<StoreId> stores,
      List<SecondFile> segments,
      List<String> garbage) {}

  /**
   * @param parts each is the store's position in the list of stores, its rank, rows, chunks, bytes
   *     in memory, flags, and time of arrival
   * @param lost by the position of the part
   * @param hidden the paths of the dropped entities, likewise
   */
  private record SecondFile(
      String name,
      Segment.State state,
      long bytes,
      long indexBytes,
      long highestNanos,
      boolean mayRepeat,
      List<long[]> parts,
      Map<Integer, Horizon> lost,
      Map<Integer, List<String>> hidden) {}

  private record First(
      int format, long nextNumber, List<FirstFile> segments, List<String> garbage) {}

  private record FirstFile(
      String name,
      Segment.State state,
      long bytes,
      long memoryBytes,
      long largestBytes,
      List<FirstPart> parts) {}

  private record FirstPart(
      StoreId store,
      long rows,
      long chunks,
      Map<String, Long> latest,
      long lostEntities,
      boolean dropped) {}

  private ManifestJson() {}

  static byte[] write(Manifest manifest) throws IOException {
    Map<StoreId, Integer> stores = new LinkedHashMap<>();
    List<SecondFile> files = new ArrayList<>();
    for (Segment segment : manifest.segments()) {
      List<long[]> parts = new ArrayList<>();
      Map<Integer, Horizon> lost = new HashMap<>();
      Map<Integer, List<String>> hidden = new HashMap<>();
      for (Segment.Part part : segment.parts()) {
        if (!part.hidden().isEmpty()) {
          hidden.put(
              parts.size(), part.hidden().stream().map(EntityPath::toString).sorted().toList());
        }
        if (!part.lost().isNone()) {
          lost.put(parts.size(), part.lost());
        }
        parts.add(
            new long[] {
              stores.computeIfAbsent(part.store(), unused -> stores.size()),
              part.rank(),
              part.rows(),
              part.chunks(),
              part.memoryBytes(),
              (part.hasStatic() ? HAS_STATIC : 0)
                  | (part.dropped() ? DROPPED : 0)
                  | (part.passage().forwarded() ? FORWARDED : 0),
              part.passage().arrived()
            });
      }
      files.add(
          new SecondFile(
              segment.name(),
              segment.state(),
              segment.bytes(),
              segment.indexBytes(),
              segment.highestNanos(),
              segment.mayRepeat(),
              parts,
              lost,
              hidden));
    }
    return JSON.writeValueAsBytes(
        new Second(
            FORMAT,
            manifest.nextNumber(),
            List.copyOf(stores.keySet()),
            files,
            manifest.garbage()));
  }

  static Manifest parse(String file, byte[] bytes) throws IOException {
    try {
      int format = formatOf(bytes);
      if (format < 1 || format > FORMAT) {
        throw new InputException(
            file,
            format > FORMAT
                ? "the directory has format "
                    + format
                    + ", which needs a later Millrace; this one knows formats 1 and "
                    + FORMAT
                : "this is no manifest of a Millrace data directory");
      }
      return format == 1
          ? convert(JSON.readValue(bytes, First.class))
          : convert(JSON.readValue(bytes, Second.class));
    } catch (JacksonException e) {
      JsonLocation at = e.getLocation();
      throw damaged(
          file,
          at == null || at.getLineNr() < 1
              ? ""
              : " at line " + at.getLineNr() + ", column " + at.getColumnNr());
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw damaged(file, "");
    }
  }

  private static InputException damaged(String file, String place) {
    return new InputException(
        file,
        "the manifest is damaged"
            + place
            + "; each .rrd file beside it can still be read by itself");
  }

  /** 0 if it names none. */
  private static int formatOf(byte[] bytes) throws IOException {
    try (JsonParser json = JSON.createParser(bytes)) {
      json.nextToken();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        json.nextToken();
        if (key.equals("format")) {
          return json.getValueAsInt(0);
        }
        json.skipChildren();
      }
      return 0;
    }
  }

  private static Manifest convert(Second manifest) {
    List<Segment> segments = new ArrayList<>();
    for (SecondFile file : manifest.segments) {
      List<Segment.Part> parts = new ArrayList<>();
      for (long[] part : file.parts) {
        parts.add(
            new Segment.Part(
                manifest.stores.get((int) part[0]),
                part[1],
                part[2],
                part[3],
                part[4],
                (part[5] & HAS_STATIC) != 0,
                file.lost.getOrDefault(parts.size(), Horizon.NONE),
                (part[5] & DROPPED) != 0,
                file.hidden.getOrDefault(parts.size(), List.of()).stream()
                    .map(EntityPath::parse)
                    .collect(Collectors.toUnmodifiableSet()),
                new Segment.Passage(part.length > 6 ? part[6] : 0, (part[5] & FORWARDED) != 0)));
      }
      segments.add(
          new Segment(
              file.name,
              file.state,
              file.bytes,
              file.indexBytes,
              file.highestNanos,
              file.mayRepeat,
              parts));
    }
    return new Manifest(manifest.nextNumber, segments, manifest.garbage);
  }

  /**
   * Format 1 does not tell which row ids a segment has, or whether they repeat, so the worst is
   * assumed.
   */
  private static Manifest convert(First manifest) {
    List<Segment> segments = new ArrayList<>();
    long rank = 0;
    for (FirstFile file : manifest.segments) {
      double bytesPerRow =
          (double) file.memoryBytes
              / (double) Math.max(1, file.parts.stream().mapToLong(FirstPart::rows).sum());
      List<Segment.Part> parts = new ArrayList<>();
      for (FirstPart part : file.parts) {
        boolean lacks = file.state == Segment.State.CHECKPOINT && !part.store.isBlueprint();
        parts.add(
            new Segment.Part(
                part.store,
                rank++,
                part.rows,
                part.chunks,
                (long) (bytesPerRow * (double) part.rows),
                true,
                lacks ? new Horizon(part.latest, part.lostEntities) : Horizon.NONE,
                part.dropped,
                Set.of(),
                Segment.Passage.UNKNOWN));
      }
      segments.add(new Segment(file.name, file.state, file.bytes, 0, -1, true, parts));
    }
    return new Manifest(manifest.nextNumber, segments, manifest.garbage);
  }
}
