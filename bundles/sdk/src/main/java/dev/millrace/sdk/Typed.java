package dev.millrace.sdk;

import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.archetype.Archetype;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The base class of the archetypes, such as {@link Points3D}. An archetype is a set of components
 * that Rerun's viewer knows how to draw.
 *
 * <p>Each setter changes the object and returns it, so that calls can be chained. Vectors are given
 * as their numbers, one vector after the other. A colour is {@code 0xRRGGBBAA}.
 */
public abstract class Typed<T extends Typed<T>> extends Components {
  /** An enum that Arrow holds as a byte. */
  interface Coded {
    int code();
  }

  Typed() {}

  Typed(ComponentSpec[] onlySpec, double number) {
    super(onlySpec, number);
  }

  /**
   * This is a method because a field would enlarge every {@link Scalars}, which most calls create.
   */
  abstract Archetype archetype();

  @SuppressWarnings("unchecked") // each subclass names itself
  final T self() {
    return (T) this;
  }

  final T set(String field, @Nullable Object instances) {
    put(archetype().field(field), instances);
    return self();
  }

  /** Sets a field to one instance. */
  final T one(String field, @Nullable Object instance) {
    return set(
        field,
        instance == null
            ? null
            : List.of(instance instanceof Coded coded ? coded.code() : instance));
  }

  final T color(String field, int rgba) {
    return set(field, new int[] {rgba});
  }

  final T refuse(String field, String reason) {
    refuse(archetype().shortName() + ":" + field + ": " + reason);
    return self();
  }

  static Map<String, Object> rotation(double x, double y, double z, double radians) {
    return Map.of("axis", List.of(x, y, z), "angle", radians);
  }
}
