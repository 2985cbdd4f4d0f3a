package dev.millrace.sdk;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns Java's arrays and lists into a column of a component's instances. */
final class Instances {
  private Instances() {}

  /** Throws an {@link IllegalArgumentException} if the values do not fit the type. */
  static Column of(DataType type, @Nullable Object values) {
    if (values == null) {
      throw new IllegalArgumentException("the values are null");
    } else if (values instanceof Column column && column.type().equals(type)) {
      return column;
    }
    ColumnBuilder builder = new ColumnBuilder(type);
    if (values instanceof List<?> items) {
      items.forEach(item -> addOne(builder, type, item));
    } else {
      addAll(builder, type, values);
    }
    return builder.view();
  }

  /** An array of primitives stands for a list, at any depth. */
  private static void addOne(ColumnBuilder builder, DataType type, @Nullable Object value) {
    if (value != null
        && value.getClass().isArray()
        && (type.kind() == TypeKind.LIST || type.kind() == TypeKind.FIXED_LIST)) {
      addAll(builder.items(), type.element(), value);
      builder.endList();
    } else {
      Values.add(builder, value);
    }
  }

  private static void addAll(ColumnBuilder builder, DataType type, Object array) {
    if (array instanceof Object[] items) {
      for (Object item : items) {
        if (item == null) {
          throw new IllegalArgumentException("one of the values is null");
        }
        addOne(builder, type, item);
      }
    } else if (type.kind() == TypeKind.FIXED_LIST) {
      int count = Array.getLength(array);
      if (count % type.size() != 0) {
        throw new IllegalArgumentException(
            "it takes " + type.size() + " numbers for each instance, and was given " + count);
      }
      addAll(builder.items(), type.element(), array);
      builder.endFixedLists(count / type.size());
    } else if (array instanceof double[] numbers && type.kind() == TypeKind.FLOAT32) {
      for (double number : numbers) {
        builder.addDouble(number);
      }
    } else if (hasSameBits(type, array)) {
      builder.addPacked(ByteBuffer.wrap(PackedArrays.of(array)));
    } else {
      for (int i = 0; i < Array.getLength(array); i++) {
        Values.add(builder, Array.get(array, i));
      }
    }
  }

  /**
   * Whether the array can be copied bit for bit. Java has no unsigned numbers, so signed ones of
   * the same width stand for them.
   */
  private static boolean hasSameBits(DataType type, Object array) {
    Class<?> element = array.getClass().getComponentType();
    return switch (type.kind()) {
      case INT8, UINT8 -> element == byte.class;
      case INT16, UINT16, FLOAT16 -> element == short.class;
      case INT32, UINT32 -> element == int.class;
      case INT64, UINT64 -> element == long.class;
      case FLOAT32 -> element == float.class;
      case FLOAT64 -> element == double.class;
      default -> false;
    };
  }
}
