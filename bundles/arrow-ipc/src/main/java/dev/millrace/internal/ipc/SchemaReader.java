package dev.millrace.internal.ipc;

import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Type;

/** Reads the fields of an Arrow schema. The slot numbers are those of Arrow's Schema.fbs. */
final class SchemaReader {
  private static final List<TypeKind> SIGNED =
      List.of(TypeKind.INT8, TypeKind.INT16, TypeKind.INT32, TypeKind.INT64);
  private static final List<TypeKind> UNSIGNED =
      List.of(TypeKind.UINT8, TypeKind.UINT16, TypeKind.UINT32, TypeKind.UINT64);

  private final Flat flat;
  private final IdentityHashMap<DataType, Long> dictionaryIds = new IdentityHashMap<>();
  private int fieldCount;

  /**
   * Limits the work of reading. A FlatBuffer may refer to one table or string many times, so a
   * small schema could otherwise expand without bound.
   */
  private long budget;

  SchemaReader(Flat flat) {
    this.flat = flat;
    this.budget = 16L * flat.size();
  }

  IpcSchema read(int fields) {
    return new IpcSchema(fields(fields, 1), dictionaryIds);
  }

  private void spend(long bytes) {
    budget -= bytes;
    if (budget < 0) {
      throw new MalformedDataException("the Arrow schema refers to its own parts over and over");
    }
  }

  private List<Field> fields(int vector, int depth) {
    int count = flat.length(vector, 4);
    if (count > 0) {
      Limits.check("the nesting of an Arrow type", depth, Limits.NESTING);
    }
    fieldCount = Limits.check("the number of fields", (long) fieldCount + count, Limits.FIELDS);
    spend(64L * count);
    List<Field> fields = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      fields.add(field(flat.element(vector, i), depth));
    }
    return fields;
  }

  private Field field(int table, int depth) {
    List<Field> children = fields(flat.reference(table, 5), depth + 1);
    DataType type = type((byte) flat.number(table, 2, 1, 0), flat.reference(table, 3), children);
    int encoding = flat.reference(table, 4);
    if (encoding != Flat.ABSENT) {
      int keys = flat.reference(encoding, 1);
      type =
          DataType.dictionary(
              keys == Flat.ABSENT ? TypeKind.INT32 : integer(keys), type, flat.flag(encoding, 2));
      dictionaryIds.put(type, flat.number(encoding, 0, 8, 0));
    }
    return new Field(
        string(table, 0), type, flat.flag(table, 1), metadata(flat.reference(table, 6)));
  }

  private String string(int table, int slot) {
    int string = flat.reference(table, slot);
    spend(8L + flat.length(string, 1));
    return flat.string(string);
  }

  Map<String, String> metadata(int vector) {
    Map<String, String> metadata = new HashMap<>();
    for (int i = 0; i < flat.length(vector, 4); i++) {
      int pair = flat.element(vector, i);
      metadata.put(string(pair, 0), string(pair, 1));
    }
    return metadata;
  }

  private DataType type(byte tag, int table, List<Field> children) {
    TypeKind simple = TypeTags.simpleKind(tag);
    if (simple != null) {
      return DataType.of(simple);
    }
    return switch (tag) {
      case Type.Int -> DataType.of(integer(table));
      case Type.FloatingPoint -> DataType.of(choice(table, 0, TypeTags.FLOATS));
      case Type.Decimal ->
          DataType.decimal(int32(table, 2, 128), int32(table, 0, 0), int32(table, 1, 0));
      case Type.Date -> DataType.of(choice(table, 1, TypeTags.DATES));
      case Type.Time -> DataType.time(choice(table, 1, TypeTags.UNITS));
      case Type.Timestamp -> DataType.timestamp(choice(table, 0, TypeTags.UNITS), string(table, 1));
      case Type.Duration -> DataType.duration(choice(table, 1, TypeTags.UNITS));
      case Type.Interval -> DataType.of(choice(table, 0, TypeTags.INTERVALS));
      case Type.FixedSizeBinary -> DataType.fixedBinary(int32(table, 0, 0));
      case Type.List -> DataType.list(TypeKind.LIST, child(children, 0, 1));
      case Type.LargeList -> DataType.list(TypeKind.LARGE_LIST, child(children, 0, 1));
      case Type.ListView -> DataType.list(TypeKind.LIST_VIEW, child(children, 0, 1));
      case Type.LargeListView -> DataType.list(TypeKind.LARGE_LIST_VIEW, child(children, 0, 1));
      case Type.FixedSizeList -> DataType.fixedList(child(children, 0, 1), int32(table, 0, 0));
      case Type.Map -> DataType.map(child(children, 0, 1), flat.flag(table, 0));
      case Type.Struct_ -> DataType.struct(children);
      case Type.Union -> union(table, children);
      case Type.RunEndEncoded ->
          DataType.runEndEncoded(child(children, 0, 2), child(children, 1, 2));
      default -> throw new MalformedDataException("unknown Arrow type number " + tag);
    };
  }

  private int int32(int table, int slot, int otherwise) {
    return (int) flat.number(table, slot, 4, otherwise);
  }

  /** The enum in a type's first slot. */
  private <T> T choice(int table, int otherwise, List<T> choices) {
    long index = flat.number(table, 0, 2, otherwise);
    if (index < 0 || index >= choices.size()) {
      throw new MalformedDataException("an Arrow type has the unknown unit " + index);
    }
    return choices.get((int) index);
  }

  private TypeKind integer(int table) {
    int bits = int32(table, 0, 0);
    int index = List.of(8, 16, 32, 64).indexOf(bits);
    if (index < 0) {
      throw new MalformedDataException("Arrow does not allow an integer of " + bits + " bits");
    }
    return (flat.flag(table, 1) ? SIGNED : UNSIGNED).get(index);
  }

  private DataType union(int table, List<Field> variants) {
    int vector = flat.reference(table, 1);
    int count = vector == Flat.ABSENT ? variants.size() : flat.length(vector, 4);
    List<Integer> ids = new ArrayList<>();
    for (int i = 0; i < Math.min(count, 129); i++) {
      ids.add(vector == Flat.ABSENT ? i : Bytes.getInt(flat.bytes(), vector + 4 + 4 * i));
    }
    return DataType.union(choice(table, 0, List.of(false, true)), variants, ids);
  }

  private static Field child(List<Field> children, int index, int expected) {
    if (children.size() != expected) {
      throw new MalformedDataException(
          "an Arrow type has " + children.size() + " children, not " + expected);
    }
    return children.get(index);
  }
}
