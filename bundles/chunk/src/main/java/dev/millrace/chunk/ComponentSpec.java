package dev.millrace.chunk;

import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A component as a column of a chunk.
 *
 * @param type the type of its cells: a list, whose items are the instances
 */
public record ComponentSpec(ComponentDescriptor descriptor, DataType type) {
  public ComponentSpec {
    if (type.kind() != TypeKind.LIST) {
      throw new IllegalArgumentException(
          descriptor.component() + " has type " + type + ", not a list");
    }
  }

  /** A component whose instances have this type. */
  public static ComponentSpec of(ComponentDescriptor descriptor, DataType instanceType) {
    return new ComponentSpec(descriptor, DataType.listOf(instanceType));
  }

  public String name() {
    return descriptor.component();
  }

  /** The Arrow field of this column, with the descriptor in its metadata. */
  public Field toField() {
    Map<String, String> metadata = descriptor.toMetadata();
    metadata.put(MetadataKeys.KIND, "data");
    return new Field(name(), type, true, metadata);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ComponentSpec that
        && descriptor.equals(that.descriptor)
        && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return descriptor.hashCode() * 31 + type.hashCode();
  }
}
