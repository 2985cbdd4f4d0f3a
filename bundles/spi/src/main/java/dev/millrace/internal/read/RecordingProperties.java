package dev.millrace.internal.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a recording's properties, which are its static data at and beneath {@code /__properties},
 * and names them as users do.
 */
public final class RecordingProperties {
  public static final String NAME = "name";
  public static final String START_TIME = "start_time";
  public static final String INFO = "RecordingInfo:";

  /**
   * Rerun's archetype for an MCAP file's counts of messages, schemas and so on. Rerun puts it among
   * the properties, where it would bury those that people set. It is hidden here, and not left out
   * on import, because .rrd files that Rerun has converted have it too.
   */
  private static final String MCAP_STATISTICS = "McapStatistics:";

  /** A larger value is data, and has no place in a list of recordings. */
  private static final int MAX_VALUE_BYTES = 4096;

  /** Where a property is kept, and its cell. */
  public record Property(EntityPath entity, ComponentSpec component, CellRef cell) {}

  private RecordingProperties() {}

  /**
   * Returns the properties by key. A key is the property's name and its field, as in {@code
   * robot.name}. If two components would have the same key, the one that was logged later gets it,
   * and the other goes by its full component name.
   */
  public static SortedMap<String, Property> of(ChunkSource recording) {
    SortedMap<String, Property> properties = new TreeMap<>();
    for (EntityPath entity : recording.entities()) {
      if (entity.isWithin(EntityPath.PROPERTIES)) {
        String prefix =
            entity.equals(EntityPath.PROPERTIES)
                ? ""
                : String.join("/", entity.parts().subList(1, entity.parts().size())) + ".";
        for (String component : staticComponents(recording, entity)) {
          CellRef cell =
              component.startsWith(MCAP_STATISTICS)
                  ? null
                  : recording.staticCell(entity, component);
          if (cell != null) {
            Property property =
                new Property(
                    entity, cell.chunk().schema().components().get(cell.component()), cell);
            Property rival =
                properties.put(
                    prefix + component.substring(component.lastIndexOf(':') + 1), property);
            if (rival != null) {
              settle(properties, prefix, property, rival);
            }
          }
        }
      }
    }
    return properties;
  }

  private static void settle(
      Map<String, Property> properties, String prefix, Property one, Property other) {
    Property later = one.cell.isAfter(other.cell, "") ? one : other;
    Property earlier = later.equals(one) ? other : one;
    properties.put(prefix + earlier.component.name(), earlier);
    properties.put(
        prefix + later.component.name().substring(later.component.name().lastIndexOf(':') + 1),
        later);
  }

  private static Set<String> staticComponents(ChunkSource recording, EntityPath entity) {
    Set<String> names = new TreeSet<>();
    for (ChunkHandle chunk : recording.chunks(entity)) {
      if (chunk.schema().isStatic()) {
        chunk.schema().components().forEach(component -> names.add(component.name()));
      }
    }
    return names;
  }

  /** Completes a recording's summary with what its properties and its ranges say. */
  public static RecordingSummary summary(ChunkSource recording, long rows, long bytes) {
    SortedMap<String, Object> values = new TreeMap<>();
    SortedMap<String, Property> properties = of(recording);
    properties.forEach(
        (key, property) -> {
          Cell cell = property.cell.cell();
          if (cell.size() > 0
              && cell.values().bytes(cell.start(), cell.start() + cell.size()) <= MAX_VALUE_BYTES) {
            Optional.ofNullable(plain(cell.size() == 1 ? cell.get(0) : cell.toList()))
                .ifPresent(value -> values.put(key, value));
          }
        });
    Object name = values.remove(NAME);
    Long logged =
        values.get(START_TIME) instanceof Long nanos
                && requireNonNull(properties.get(START_TIME)).component.name().startsWith(INFO)
            ? nanos
            : null;
    values.remove(START_TIME, logged);
    TimeRange clock = range(recording, TimeType.TIMESTAMP);
    TimeRange span = clock != null ? clock : range(recording, TimeType.DURATION);
    Instant start =
        logged != null
            ? Instant.EPOCH.plusNanos(logged)
            : clock == null ? null : Instant.EPOCH.plusNanos(clock.min());
    Instant last = clock == null ? null : Instant.EPOCH.plusNanos(clock.max());
    Instant end =
        start == null || span == null
            ? null
            : last != null && !last.isBefore(start)
                ? last
                : start.plusNanos(span.max()).minusNanos(span.min());
    return new RecordingSummary(
        recording.id(),
        recording.entities().size(),
        rows,
        bytes,
        recording.ranges(),
        recording.horizon(),
        Objects.toString(name, null),
        start,
        end,
        values);
  }

  /**
   * The range of the best timeline of a type. The SDK's {@code log_time} is preferred, and the
   * hub's own {@code ingest_time} is the last choice.
   */
  private static @Nullable TimeRange range(ChunkSource recording, TimeType type) {
    return recording.ranges().entrySet().stream()
        .filter(range -> range.getKey().type() == type)
        .min(
            Comparator.comparing(
                range ->
                    range.getKey().name().equals("log_time")
                        ? 0
                        : range.getKey().isIngestTime() ? 2 : 1))
        .map(Map.Entry::getValue)
        .orElse(null);
  }

  /**
   * The type of a column that can hold all these property values. It is text unless all are
   * booleans or all are numbers.
   */
  public static TypeKind commonKind(Stream<Object> values) {
    return values
        .map(
            value ->
                value instanceof Boolean
                    ? TypeKind.BOOL
                    : value instanceof Double
                        ? TypeKind.FLOAT64
                        : value instanceof Number ? TypeKind.INT64 : TypeKind.UTF8)
        .reduce(
            (a, b) ->
                a == b
                    ? a
                    : Set.of(TypeKind.INT64, TypeKind.FLOAT64).containsAll(List.of(a, b))
                        ? TypeKind.FLOAT64
                        : TypeKind.UTF8)
        .orElse(TypeKind.UTF8);
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(RecordingProperties::plain).toList();
    } else if (value instanceof Map<?, ?> fields) {
      Map<String, @Nullable Object> copy = new LinkedHashMap<>();
      fields.forEach((name, field) -> copy.put(String.valueOf(name), plain(field)));
      return copy;
    } else if (value instanceof Values.Variant variant) {
      return plain(variant.value());
    } else if (value instanceof ByteBuffer bytes) {
      return ISO_8859_1.decode(Base64.getEncoder().encode(bytes)).toString();
    } else if (value instanceof Float || value instanceof Double || value instanceof BigDecimal) {
      double number = Double.parseDouble(value.toString());
      return Double.isFinite(number) ? (Object) number : value.toString();
    }
    return value instanceof BigInteger ? value.toString() : value;
  }
}
