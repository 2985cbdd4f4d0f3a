package dev.millrace.converter.parquet;

import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Arrow's fixed-size lists, such as vectors, in a format that has only lists of any length.
 *
 * <p>pyarrow refuses a file whose Arrow schema has a fixed-size list that is missing in some row.
 * Such a column is declared with ordinary lists, and their size is kept in the metadata of their
 * items, from which Millrace restores the type.
 */
final class FixedLists {
  private static final String SIZE = "millrace:list_size";

  private FixedLists() {}

  /** Whether a fixed-size list anywhere in a column is null, or lies in a struct that is. */
  static boolean hasGap(Column column) {
    return hasGap(column, false);
  }

  private static boolean hasGap(Column column, boolean inNullStruct) {
    TypeKind kind = column.type().kind();
    boolean missing = inNullStruct || column.nullCount() > 0;
    boolean found = kind == TypeKind.FIXED_LIST && missing;
    for (int i = 0; !found && i < column.type().children().size(); i++) {
      found = hasGap(column.child(i), kind == TypeKind.STRUCT && missing);
    }
    return found;
  }

  /** The field with ordinary lists in place of all its fixed-size ones. */
  static Field loosened(Field field) {
    DataType type = field.type();
    List<Field> children = type.children().stream().map(FixedLists::loosened).toList();
    DataType loose =
        switch (type.kind()) {
          case FIXED_LIST -> DataType.list(TypeKind.LIST, marked(children.get(0), type.size()));
          case LIST -> DataType.list(TypeKind.LIST, children.get(0));
          case MAP -> DataType.map(children.get(0), type.isOrdered());
          case STRUCT -> DataType.struct(children);
          default -> type;
        };
    return new Field(field.name(), loose, field.nullable(), field.metadata());
  }

  private static Field marked(Field item, int size) {
    Map<String, String> metadata = new HashMap<>(item.metadata());
    metadata.put(SIZE, Integer.toString(size));
    return new Field(item.name(), item.type(), item.nullable(), metadata);
  }

  /** The size of a list that is or was of a fixed size; negative for any other type. */
  static int sizeOf(DataType declared) {
    return switch (declared.kind()) {
      case FIXED_LIST -> declared.size();
      case LIST -> Integer.parseInt(declared.children().get(0).metadata().getOrDefault(SIZE, "-1"));
      default -> -1;
    };
  }
}
