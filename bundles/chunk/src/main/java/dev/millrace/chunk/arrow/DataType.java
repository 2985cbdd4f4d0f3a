package dev.millrace.chunk.arrow;

import dev.millrace.chunk.error.MalformedDataException;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An Arrow type. Two are equal when Arrow would call them identical, down to the names, nullability
 * and metadata of their children. The factories throw {@link MalformedDataException} for parameters
 * that Arrow does not allow.
 *
 * <p>Arrow Java's own type classes come with its off-heap vectors, and with Jackson and a logger,
 * which a library for a plain class path should neither load nor impose.
 */
public final class DataType {
  private static final DataType[] NO_TYPES = {};
  private static final Map<TypeKind, DataType> SIMPLE = new EnumMap<>(TypeKind.class);

  static {
    for (TypeKind kind : TypeKind.values()) {
      if (kind.width >= 0) {
        SIMPLE.put(kind, new DataType(kind, kind.width, List.of(), List.of()));
      }
    }
  }

  private final TypeKind kind;
  final Layout layout;

  /** Bytes per value, key or offset; for a fixed-size list, its size. */
  final int width;

  private final List<Field> children;

  /** What else tells two types of this kind apart. Each factory gives the order. */
  private final List<?> parameters;

  private final int hash;

  /** The children's types again, as the kernels walk them. */
  final DataType[] childTypes;

  /** Whether any two columns of this type can be concatenated. */
  final boolean alwaysMerges;

  private DataType(TypeKind kind, int width, List<Field> children, List<?> parameters) {
    this.kind = kind;
    this.layout = kind.layout;
    this.width = width;
    this.children = List.copyOf(children);
    this.parameters = parameters;
    this.childTypes = children.isEmpty() ? NO_TYPES : new DataType[children.size()];
    boolean merges = layout != Layout.DICTIONARY && layout != Layout.RUN_ENDS;
    for (int i = 0; i < childTypes.length; i++) {
      childTypes[i] = children.get(i).type();
      merges &= childTypes[i].alwaysMerges;
    }
    this.alwaysMerges = merges;
    this.hash = (kind.name().hashCode() * 31 + width) * 31 + this.children.hashCode();
  }

  /** The type of a kind that takes no parameters. */
  public static DataType of(TypeKind kind) {
    DataType type = SIMPLE.get(kind);
    if (type == null) {
      throw new IllegalArgumentException(kind + " takes parameters");
    }
    return type;
  }

  public static DataType decimal(int bits, int precision, int scale) {
    require(bits == 32 || bits == 64 || bits == 128 || bits == 256, "a decimal of such a width");
    require(scale >= Byte.MIN_VALUE && scale <= Byte.MAX_VALUE, "a decimal of such a scale");
    require(precision >= 1 && precision <= 76, "a decimal of such a precision");
    return new DataType(TypeKind.DECIMAL, bits / 8, List.of(), List.of(precision, scale));
  }

  public static DataType time(TimeResolution unit) {
    return new DataType(TypeKind.TIME, unit.decimals() <= 3 ? 4 : 8, List.of(), List.of(unit));
  }

  /** A timestamp. The zone is empty when there is none. */
  public static DataType timestamp(TimeResolution unit, String zone) {
    return new DataType(TypeKind.TIMESTAMP, 8, List.of(), List.of(unit, zone));
  }

  public static DataType duration(TimeResolution unit) {
    return new DataType(TypeKind.DURATION, 8, List.of(), List.of(unit));
  }

  public static DataType fixedBinary(int bytes) {
    require(bytes >= 0, "a fixed-size binary of negative size");
    return new DataType(TypeKind.FIXED_BINARY, bytes, List.of(), List.of());
  }

  /** The list that Rerun wraps around a component's instances: its child is a nullable "item". */
  public static DataType listOf(DataType element) {
    return list(TypeKind.LIST, new Field("item", element, true));
  }

  /** A list or list view, plain or large. */
  public static DataType list(TypeKind kind, Field item) {
    int width =
        switch (kind) {
          case LIST, LIST_VIEW -> 4;
          case LARGE_LIST, LARGE_LIST_VIEW -> 8;
          default -> throw new IllegalArgumentException(kind + " is not a list");
        };
    return new DataType(kind, width, List.of(item), List.of());
  }

  public static DataType fixedList(Field item, int size) {
    require(size >= 0, "a fixed-size list of negative size");
    return new DataType(TypeKind.FIXED_LIST, size, List.of(item), List.of());
  }

  public static DataType map(Field entries, boolean keysSorted) {
    DataType entry = entries.type();
    require(
        entry.kind == TypeKind.STRUCT && entry.children.size() == 2,
        "a map whose entries are not pairs");
    return new DataType(TypeKind.MAP, 4, List.of(entries), List.of(keysSorted));
  }

  public static DataType struct(List<Field> fields) {
    return new DataType(TypeKind.STRUCT, 0, fields, List.of());
  }

  public static DataType union(boolean dense, List<Field> variants, List<Integer> typeIds) {
    require(
        typeIds.size() == variants.size() && new HashSet<>(typeIds).size() == variants.size(),
        "a union without one distinct type id per variant");
    for (int id : typeIds) {
      require(id >= 0 && id <= Byte.MAX_VALUE, "a union with a type id outside 0 to 127");
    }
    TypeKind kind = dense ? TypeKind.DENSE_UNION : TypeKind.SPARSE_UNION;
    return new DataType(kind, 4, variants, List.copyOf(typeIds));
  }

  /** A dictionary. Its one child stands for the values. */
  public static DataType dictionary(TypeKind keys, DataType values, boolean ordered) {
    require(keys.isInteger(), "a dictionary whose keys are not integers");
    require(values.kind != TypeKind.DICTIONARY, "a dictionary directly inside another");
    List<Field> child = List.of(new Field("values", values, true));
    return new DataType(TypeKind.DICTIONARY, keys.width, child, List.of(ordered, keys));
  }

  public static DataType runEndEncoded(Field runEnds, Field values) {
    TypeKind ends = runEnds.type().kind;
    require(
        ends == TypeKind.INT16 || ends == TypeKind.INT32 || ends == TypeKind.INT64,
        "run ends that are not int16, int32 or int64");
    return new DataType(TypeKind.RUN_END_ENCODED, 0, List.of(runEnds, values), List.of());
  }

  private static void require(boolean allowed, String what) {
    if (!allowed) {
      throw new MalformedDataException("Arrow does not allow " + what);
    }
  }

  public TypeKind kind() {
    return kind;
  }

  public List<Field> children() {
    return children;
  }

  /** The type of the first child: a list's items, or a dictionary's values. */
  public DataType element() {
    return childTypes[0];
  }

  /** Bytes per value of a fixed-width type, or items per value of a fixed-size list. */
  public int size() {
    return width;
  }

  /** The unit of a time, timestamp or duration. */
  public TimeResolution unit() {
    return (TimeResolution) parameters.get(0);
  }

  /** The time zone of a timestamp; empty if it has none. */
  public String zone() {
    return (String) parameters.get(1);
  }

  /** The number of digits of a decimal. */
  public int precision() {
    return (Integer) parameters.get(0);
  }

  /** The number of a decimal's digits that follow the point. */
  public int scale() {
    return (Integer) parameters.get(1);
  }

  /** Whether a map's keys are sorted, or a dictionary's values ordered. */
  public boolean isOrdered() {
    return (Boolean) parameters.get(0);
  }

  /** The integer type of a dictionary's keys. */
  public TypeKind keyKind() {
    return (TypeKind) parameters.get(1);
  }

  /** The id by which a union's values name this child. */
  public int typeId(int child) {
    return (Integer) parameters.get(child);
  }

  /** The child of a union that has this id, or -1. */
  int childOf(int typeId) {
    return parameters.indexOf(typeId);
  }

  /** The heap that this type takes. Types without parameters are shared, and count as 0. */
  public long heapBytes() {
    if (kind.width >= 0) {
      return 0;
    }
    long bytes =
        Footprint.object(5, 9)
            + Footprint.list(children.size())
            + Footprint.references(children.size());
    for (Field child : children) {
      bytes += Footprint.object(3, 1) + Footprint.string(child.name()) + child.type().heapBytes();
    }
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof DataType that
            && hash == that.hash
            && kind == that.kind
            && width == that.width
            && parameters.equals(that.parameters)
            && children.equals(that.children));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    StringJoiner details = new StringJoiner(", ", "<", ">").setEmptyValue("");
    for (Field child : children) {
      details.add(
          children.size() == 1 && layout != Layout.STRUCT
              ? child.type().toString()
              : child.toString());
    }
    if (kind == TypeKind.FIXED_LIST || kind == TypeKind.FIXED_BINARY) {
      details.add(Integer.toString(width));
    }
    for (Object parameter : children.isEmpty() ? parameters : List.of()) {
      if (!parameter.equals("")) {
        details.add(parameter.toString());
      }
    }
    return kind.name().toLowerCase(Locale.ROOT) + details;
  }
}
