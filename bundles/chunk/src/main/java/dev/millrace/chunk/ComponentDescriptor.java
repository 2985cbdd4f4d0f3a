package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Field;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The name of a component, with its archetype and type where they are known.
 *
 * @param component its name, such as {@code Points3D:colors}, which alone identifies it on an
 *     entity
 * @param archetype such as {@code rerun.archetypes.Points3D}
 * @param componentType such as {@code rerun.components.Color}
 */
public record ComponentDescriptor(
    String component, @Nullable String archetype, @Nullable String componentType)
    implements Comparable<ComponentDescriptor> {

  /** A component of no archetype and no known type. */
  public static ComponentDescriptor of(String component) {
    return new ComponentDescriptor(component, null, null);
  }

  /**
   * Reads a descriptor from a field's metadata. If the metadata names no component, the field's
   * name is used.
   */
  public static ComponentDescriptor of(Field field) {
    Map<String, String> metadata = field.metadata();
    return new ComponentDescriptor(
        metadata.getOrDefault(MetadataKeys.COMPONENT, field.name()),
        metadata.get(MetadataKeys.ARCHETYPE),
        metadata.get(MetadataKeys.COMPONENT_TYPE));
  }

  /** A new map with the field metadata that carries this descriptor. */
  public Map<String, String> toMetadata() {
    Map<String, String> metadata = new HashMap<>();
    metadata.put(MetadataKeys.COMPONENT, component);
    if (archetype != null) {
      metadata.put(MetadataKeys.ARCHETYPE, archetype);
    }
    if (componentType != null) {
      metadata.put(MetadataKeys.COMPONENT_TYPE, componentType);
    }
    return metadata;
  }

  /** The name of this component's column in a dataframe, such as {@code /arm:Scalars:scalars}. */
  public String columnName(EntityPath entity) {
    if (!entity.isWithin(EntityPath.PROPERTIES)) {
      return entity + ":" + component;
    }
    String below = entity.toString().substring(EntityPath.PROPERTIES.toString().length());
    return "property:" + (below.isEmpty() ? "" : below.substring(1) + ":") + component;
  }

  /**
   * Compares in the order of Rerun's columns: by archetype, with null first, then by component,
   * then by type.
   */
  @Override
  public int compareTo(ComponentDescriptor other) {
    int order = compare(archetype, other.archetype);
    order = order != 0 ? order : component.compareTo(other.component);
    return order != 0 ? order : compare(componentType, other.componentType);
  }

  private static int compare(@Nullable String a, @Nullable String b) {
    return a == null || b == null ? Boolean.compare(a != null, b != null) : a.compareTo(b);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ComponentDescriptor that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return component.hashCode();
  }
}
