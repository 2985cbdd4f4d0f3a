package dev.millrace.internal.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.internal.read.RecordingProperties;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a name in a selection means in one recording: a timeline, a column, a struct's field,
 * a property or an entity.
 */
final class Picks {
  /**
   * A column of the query beneath, or a field of it.
   *
   * @param alias the name to show instead of the column's own
   */
  record Pick(ColumnKey column, List<String> fields, @Nullable String alias) {
    boolean isProperty() {
      return column.kind() == ColumnKey.Kind.CELLS
          && EntityPath.parse(column.entity()).isWithin(EntityPath.PROPERTIES);
    }
  }

  private final ChunkSource source;
  private final boolean onlyStatic;

  Picks(ChunkSource source, boolean onlyStatic) {
    this.source = source;
    this.onlyStatic = onlyStatic;
  }

  /** None if the name is unknown. */
  List<Pick> resolve(String name) {
    if (!onlyStatic
        && source.timelines().stream().anyMatch(timeline -> timeline.name().equals(name))) {
      return List.of(new Pick(ColumnKey.time(name), List.of(), null));
    }
    for (int colon = name.indexOf(':'); colon >= 0; colon = name.indexOf(':', colon + 1)) {
      EntityPath entity = entity(source, name.substring(0, colon));
      for (ComponentSpec component :
          entity == null ? List.<ComponentSpec>of() : components(entity)) {
        List<String> fields =
            fields(name.substring(colon + 1), component.name(), component.type().element());
        if (fields != null) {
          return List.of(
              new Pick(
                  ColumnKey.cells(requireNonNull(entity), component.name(), false), fields, null));
        }
      }
    }
    for (Map.Entry<String, RecordingProperties.Property> entry :
        name.startsWith("/")
            ? Set.<Map.Entry<String, RecordingProperties.Property>>of()
            : RecordingProperties.of(source).entrySet()) {
      ComponentSpec component = entry.getValue().component();
      ColumnKey key = ColumnKey.cells(entry.getValue().entity(), component.name(), false);
      for (String known : List.of(key.columnName(), entry.getKey())) {
        List<String> fields = fields(name, known, component.type().element());
        if (fields != null) {
          return List.of(new Pick(key, fields, name));
        }
      }
    }
    EntityPath entity = entity(source, name);
    return entity == null
        ? List.of()
        : components(entity).stream()
            .filter(component -> !component.name().equals(ChunkSchema.CLEAR))
            .sorted(Comparator.comparing(ComponentSpec::descriptor))
            .map(
                component ->
                    new Pick(ColumnKey.cells(entity, component.name(), false), List.of(), null))
            .toList();
  }

  /** Finds an entity by its path, escaped or as it is shown. */
  static @Nullable EntityPath entity(ChunkSource source, String path) {
    EntityPath parsed = EntityPath.parse(path);
    return path.isEmpty()
        ? null
        : !source.chunks(parsed).isEmpty()
            ? parsed
            : source.entities().stream()
                .filter(
                    entity -> entity.toString().contains("\\") && entity.readable().equals(path))
                .findAny()
                .orElse(null);
  }

  /** The longest names first, since a name may have dots of its own. */
  private List<ComponentSpec> components(EntityPath entity) {
    Map<String, ComponentSpec> found = new HashMap<>();
    for (ChunkHandle chunk : source.chunks(entity)) {
      if (!onlyStatic || chunk.schema().isStatic()) {
        chunk
            .schema()
            .components()
            .forEach(component -> found.putIfAbsent(component.name(), component));
      }
    }
    return found.values().stream()
        .sorted(Comparator.comparingInt(component -> -component.name().length()))
        .toList();
  }

  /**
   * Returns the struct fields that follow {@code name} in {@code text}, such as [a, b] for
   * "name.a.b". Returns null if the text does not begin with the name, or the type has no such
   * fields.
   */
  private static @Nullable List<String> fields(String text, String name, DataType type) {
    if (text.equals(name)) {
      return List.of();
    }
    for (Field child :
        type.kind() == TypeKind.STRUCT && text.startsWith(name + ".")
            ? type.children()
            : List.<Field>of()) {
      List<String> rest = fields(text.substring(name.length() + 1), child.name(), child.type());
      if (rest != null) {
        return Stream.concat(Stream.of(child.name()), rest.stream()).toList();
      }
    }
    return null;
  }
}
