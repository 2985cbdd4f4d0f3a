package dev.millrace.chunk.arrow;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A named Arrow type: a column of a schema, or a child of a nested type. */
public record Field(String name, DataType type, boolean nullable, Map<String, String> metadata) {
  public Field {
    metadata = Map.copyOf(metadata);
  }

  public Field(String name, DataType type, boolean nullable) {
    this(name, type, nullable, Map.of());
  }

  // Written out, here and in the other records that are keys while a file loads: linking the
  // generated methods would add tens of milliseconds to every start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Field that
        && name.equals(that.name)
        && type.equals(that.type)
        && nullable == that.nullable
        && metadata.equals(that.metadata);
  }

  @Override
  public int hashCode() {
    return name.hashCode() * 31 + type.hashCode();
  }

  @Override
  public String toString() {
    return name + ": " + type + (nullable ? "" : " not null");
  }
}
