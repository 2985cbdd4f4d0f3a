package dev.millrace.sdk;

import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.archetype.Archetype;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The base of the archetypes' classes. Their methods change the object and return it. Vectors are
 * given as their numbers, one vector after the other, and a colour is {@code 0xRRGGBBAA}.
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

  /** A method, since a field would make the objects of the commonest call larger. */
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
