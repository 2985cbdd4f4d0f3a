package dev.millrace.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.error.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Checks arguments during the logging call. A bad one would otherwise fail later on a sink's
 * thread, or make a file unreadable.
 */
final class Checks {
  private Checks() {}

  /** Returns the name, or throws if it is null or cannot be encoded as UTF-8. */
  static String name(String what, @Nullable String name) {
    if (name == null) {
      throw new IllegalArgumentException(what + " is null");
    }
    for (int i = 0; i < name.length(); i++) {
      if (Character.isSurrogate(name.charAt(i)) && !UTF_8.newEncoder().canEncode(name)) {
        throw new IllegalArgumentException(what + " '" + name + "' has half of a surrogate pair");
      }
    }
    return name;
  }

  static EntityPath entity(@Nullable String path) {
    return EntityPath.parse(name("the entity's path", path));
  }

  static void component(ComponentSpec spec) {
    spec.descriptor().toMetadata().values().forEach(text -> name("its name", text));
    type(spec.type(), 1);
  }

  private static void type(DataType type, int depth) {
    if (depth > Limits.NESTING) {
      throw new IllegalArgumentException("its type has more than " + Limits.NESTING + " levels");
    }
    for (Field child : type.children()) {
      name("the field", child.name());
      type(child.type(), depth + 1);
    }
  }
}
