package dev.millrace.chunk.archetype;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A set of components that are logged together and that the viewer knows how to show. */
public final class Archetype {
  private final String shortName;
  private final Map<String, ComponentSpec> fields = new LinkedHashMap<>();

  /** Each field is written {@code name:ComponentType}. */
  Archetype(String shortName, String description) {
    this.shortName = shortName;
    for (String field : description.split(" ", -1)) {
      String name = field.substring(0, field.indexOf(':'));
      String type = "rerun.components." + field.substring(name.length() + 1);
      ComponentDescriptor descriptor =
          new ComponentDescriptor(shortName + ":" + name, fullName(), type);
      fields.put(
          name, ComponentSpec.of(descriptor, requireNonNull(ComponentTypes.find(type), type)));
    }
  }

  /** The name without its package, such as {@code Points3D}. */
  public String shortName() {
    return shortName;
  }

  /** The name with its package, such as {@code rerun.archetypes.Points3D}. */
  public String fullName() {
    return "rerun.archetypes." + shortName;
  }

  public List<ComponentSpec> fields() {
    return List.copyOf(fields.values());
  }

  /** A field by its bare name, such as {@code colors}. */
  public ComponentSpec field(String name) {
    ComponentSpec field = fields.get(name);
    if (field == null) {
      throw new IllegalArgumentException(
          shortName + " has no field '" + name + "', only " + fields.keySet());
    }
    return field;
  }
}
