package dev.millrace.chunk.arrow;

import dev.millrace.chunk.error.MalformedDataException;
import java.util.stream.Stream;

/**
 * Turns dictionary, run-end, large and view types into the plain ones that hold the same values.
 */
public final class PlainTypes {
  private PlainTypes() {}

  /**
   * The plain form of a type. The items of its lists are called "item", as Rerun has them.
   *
   * @throws MalformedDataException for a union that has any but plain variants
   */
  public static DataType of(DataType type) {
    return switch (type.kind()) {
      case DICTIONARY -> of(type.element());
      case RUN_END_ENCODED -> of(type.childTypes[1]);
      case LARGE_UTF8, UTF8_VIEW -> DataType.of(TypeKind.UTF8);
      case LARGE_BINARY, BINARY_VIEW -> DataType.of(TypeKind.BINARY);
      case LIST, LARGE_LIST, LIST_VIEW, LARGE_LIST_VIEW ->
          DataType.list(TypeKind.LIST, plain(type.children().get(0), "item"));
      case FIXED_LIST -> DataType.fixedList(plain(type.children().get(0), "item"), type.width);
      case MAP ->
          DataType.map(
              plain(type.children().get(0), type.children().get(0).name()), type.isOrdered());
      case STRUCT ->
          DataType.struct(
              type.children().stream().map(field -> plain(field, field.name())).toList());
      case SPARSE_UNION, DENSE_UNION -> {
        if (!Stream.of(type.childTypes).allMatch(variant -> sameLayout(variant, of(variant)))) {
          throw new MalformedDataException(
              "a union of dictionary, run-end, large or view types cannot be carried");
        }
        yield type;
      }
      default -> type;
    };
  }

  /** A dictionary's values may be null although its keys are not. */
  private static Field plain(Field field, String name) {
    Layout layout = field.type().layout;
    return new Field(
        name,
        of(field.type()),
        field.nullable() || layout == Layout.DICTIONARY || layout == Layout.RUN_ENDS);
  }

  private static boolean sameLayout(DataType a, DataType b) {
    boolean same = a.kind() == b.kind() && a.childTypes.length == b.childTypes.length;
    for (int i = 0; same && i < a.childTypes.length; i++) {
      same = sameLayout(a.childTypes[i], b.childTypes[i]);
    }
    return same;
  }

  /**
   * Appends values to a builder of their plain type, or of one that differs only in names and
   * nullability.
   */
  public static void append(ColumnBuilder target, Column source, int from, int to) {
    if (sameLayout(target.type, source.type)) {
      target.append(source, from, to);
      return;
    }
    for (int index = from; index < to; index++) {
      Column.Slot slot = source.resolve(index);
      if (slot == null) {
        target.addNull();
      } else {
        appendOne(target, slot.column(), slot.index());
      }
    }
  }

  private static void appendOne(ColumnBuilder target, Column source, int index) {
    switch (target.type.layout) {
      case BINARY -> target.addBytes(source.getBytes(index));
      case LIST, FIXED_LIST -> {
        append(target.children[0], source.children[0], source.start(index), source.end(index));
        target.endList();
      }
      case STRUCT -> {
        for (int i = 0; i < target.children.length; i++) {
          append(target.children[i], source.children[i], index, index + 1);
        }
        target.endValue(true);
      }
      default -> target.append(source, index, index + 1);
    }
  }

  /**
   * Whether a type's values are laid out like those of its plain form, so that they need no
   * conversion.
   */
  public static boolean isPlain(DataType type) {
    return sameLayout(type, of(type));
  }

  /**
   * The approximate bytes that the values from {@code from} up to {@code to} would take in their
   * plain form, which may be many times their encoded size. Counting stops once the result exceeds
   * {@code limit}.
   */
  public static long bytes(Column source, int from, int to, long limit) {
    long bytes = 0;
    for (int index = from; index < to && bytes <= limit; index++) {
      Column.Slot slot = source.resolve(index);
      Column holder = slot == null ? source : slot.column();
      bytes += 4;
      if (slot == null) {
        bytes += blankBytes(source.type);
        continue;
      }
      switch (holder.type.layout) {
        case LIST, LIST_VIEW, FIXED_LIST ->
            bytes +=
                bytes(
                    holder.children[0],
                    holder.start(slot.index()),
                    holder.end(slot.index()),
                    limit - bytes);
        case STRUCT -> {
          for (Column field : holder.children) {
            bytes += bytes(field, slot.index(), slot.index() + 1, limit - bytes);
          }
        }
        case BINARY, VIEW -> bytes += holder.getBytes(slot.index()).remaining();
        default -> bytes += holder.bytes(slot.index(), slot.index() + 1);
      }
    }
    return bytes;
  }

  /** A null of a fixed size takes its room all the same. */
  private static long blankBytes(DataType type) {
    long children = Stream.of(type.childTypes).mapToLong(PlainTypes::blankBytes).sum();
    return switch (type.layout) {
      case FIXED -> type.width;
      case FIXED_LIST -> Math.min(Integer.MAX_VALUE, children + 1) * type.width;
      case LIST, LIST_VIEW -> 0;
      default -> children;
    };
  }

  /** Whether any value may be null, in its own bitmap or behind an encoding. */
  public static boolean mayHaveNulls(Column column) {
    return switch (column.type.layout) {
      case NULL -> true;
      case DICTIONARY -> column.nullCount > 0 || mayHaveNulls(column.children[0]);
      case RUN_ENDS -> mayHaveNulls(column.children[1]);
      default -> column.nullCount > 0;
    };
  }
}
