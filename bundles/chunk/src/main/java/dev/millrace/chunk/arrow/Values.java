package dev.millrace.chunk.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Arrow values as Java objects, for the places where convenience beats speed.
 *
 * <table>
 *   <caption>What each type becomes</caption>
 *   <tr><td>bool<td>Boolean
 *   <tr><td>integers, dates, times, month intervals<td>Long; BigInteger for a uint64 above 2^63
 *   <tr><td>float16, float32; float64; decimals<td>Float; Double; BigDecimal
 *   <tr><td>other intervals<td>List of their parts
 *   <tr><td>text; binary<td>String; read-only ByteBuffer
 *   <tr><td>lists and maps; structs<td>List; Map by field name
 *   <tr><td>unions<td>{@link Variant}
 *   <tr><td>dictionaries, run ends<td>the value that they stand for
 * </table>
 */
public final class Values {
  /** A union's value, with the name of the variant that holds it. */
  public record Variant(String name, @Nullable Object value) {}

  private Values() {}

  public static @Nullable Object get(Column column, int index) {
    Column.Slot slot = column.resolve(index);
    if (slot == null) {
      return null;
    }
    Column holder = slot.column();
    int at = slot.index();
    DataType type = holder.type;
    return switch (type.layout) {
      case BITS -> holder.getBoolean(at);
      case FIXED -> fixed(holder, at);
      case BINARY, VIEW -> type.kind().isText() ? holder.getString(at) : holder.getBytes(at);
      case LIST, LIST_VIEW, FIXED_LIST -> list(holder.child(0), holder.start(at), holder.end(at));
      case STRUCT -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < holder.children.length; i++) {
          fields.put(type.children().get(i).name(), get(holder.child(i), at));
        }
        yield Collections.unmodifiableMap(fields);
      }
      case SPARSE_UNION, DENSE_UNION ->
          new Variant(
              type.children().get(holder.variant(at)).name(),
              get(holder.child(holder.variant(at)), holder.variantIndex(at)));
      case NULL, DICTIONARY, RUN_ENDS -> throw new AssertionError(type);
    };
  }

  public static List<@Nullable Object> list(Column column, int from, int to) {
    List<@Nullable Object> values = new ArrayList<>(to - from);
    for (int i = from; i < to; i++) {
      values.add(get(column, i));
    }
    return Collections.unmodifiableList(values);
  }

  private static Object fixed(Column column, int index) {
    return switch (column.type.kind()) {
      case FLOAT16, FLOAT32 -> (float) column.getDouble(index);
      case FLOAT64 -> column.getDouble(index);
      case FIXED_BINARY -> column.getBytes(index);
      case DECIMAL -> {
        ByteBuffer little = column.getBytes(index);
        byte[] big = new byte[little.remaining()];
        for (int i = 0; i < big.length; i++) {
          big[i] = little.get(big.length - 1 - i);
        }
        yield new BigDecimal(new BigInteger(big), column.type.scale());
      }
      case INTERVAL_DAY_TIME -> {
        ByteBuffer parts = column.getBytes(index);
        yield List.of((long) parts.getInt(), (long) parts.getInt());
      }
      case INTERVAL_MONTH_DAY_NANO -> {
        ByteBuffer parts = column.getBytes(index);
        yield List.of((long) parts.getInt(), (long) parts.getInt(), parts.getLong());
      }
      default -> {
        long value = column.getLong(index);
        boolean wrapped = value < 0 && column.type.kind() == TypeKind.UINT64;
        yield wrapped ? new BigInteger(Long.toUnsignedString(value)) : Long.valueOf(value);
      }
    };
  }

  /** Whether two columns of one type hold the same values. */
  @SuppressWarnings("ReferenceEquality") // a shortcut
  static boolean equal(Column a, Column b) {
    if (a == b || a.length != b.length) {
      return a == b;
    }
    for (int i = 0; i < a.length; i++) {
      if (!Objects.equals(get(a, i), get(b, i))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Adds an object of the class that {@link #get} gives. Any Number serves as a number, a byte[] as
   * binary, and a column as a list. Float16, decimals and intervals go in as their bytes.
   *
   * @throws IllegalArgumentException if the value does not suit the type. The builder may then hold
   *     part of it, and must be dropped.
   */
  public static void add(ColumnBuilder builder, @Nullable Object value) {
    DataType type = builder.type;
    TypeKind kind = type.kind();
    if (value == null) {
      builder.addNull();
    } else if (value instanceof Boolean flag && kind == TypeKind.BOOL) {
      builder.addBoolean(flag);
    } else if (value instanceof Number number && type.layout == Layout.FIXED) {
      addNumber(builder, number);
    } else if (value instanceof String text && kind.isText()) {
      builder.addBytes(ByteBuffer.wrap(text.getBytes(UTF_8)));
    } else if (value instanceof byte[] bytes) {
      add(builder, ByteBuffer.wrap(bytes));
    } else if (value instanceof ByteBuffer bytes && takesBytes(type, bytes.remaining())) {
      builder.addBytes(bytes);
    } else if (value instanceof List<?> items && isList(type)) {
      for (Object item : items) {
        addChild(builder, 0, item);
      }
      builder.endList();
    } else if (value instanceof Column items && isList(type) && items.type.equals(type.element())) {
      builder.children[0].append(items, 0, items.length);
      builder.endList();
    } else if (value instanceof Map<?, ?> fields && kind == TypeKind.STRUCT) {
      for (int i = 0; i < builder.children.length; i++) {
        addChild(builder, i, fields.get(type.children().get(i).name()));
      }
      builder.endValue(true);
    } else if (value instanceof Variant variant && isUnion(type)) {
      add(builder.beginVariant(variantIndex(type, variant)), variant.value());
      builder.endValue(true);
    } else {
      throw unsuitable(type, value);
    }
  }

  private static void addChild(ColumnBuilder parent, int child, @Nullable Object value) {
    Field field = parent.type.children().get(child);
    if (value == null && !field.nullable()) {
      throw new IllegalArgumentException("field '" + field.name() + "' cannot be null");
    }
    add(parent.children[child], value);
  }

  private static void addNumber(ColumnBuilder builder, Number number) {
    DataType type = builder.type;
    switch (type.kind()) {
      case FLOAT32, FLOAT64 -> builder.addDouble(number.doubleValue());
      case FLOAT16, DECIMAL, FIXED_BINARY, INTERVAL_DAY_TIME, INTERVAL_MONTH_DAY_NANO ->
          throw unsuitable(type, number);
      default -> {
        long value = number.longValue();
        BigInteger exact = number instanceof BigInteger big ? big : BigInteger.valueOf(value);
        boolean unsigned = type.kind().isUnsigned();
        if (exact.doubleValue() != number.doubleValue()
            || (unsigned && exact.signum() < 0)
            || exact.bitLength() > type.width * 8 - (unsigned ? 0 : 1)) {
          throw unsuitable(type, number);
        }
        builder.addLong(value);
      }
    }
  }

  private static boolean takesBytes(DataType type, int bytes) {
    return type.layout == Layout.FIXED
        ? bytes == type.width
        : (type.layout == Layout.BINARY || type.layout == Layout.VIEW) && !type.kind().isText();
  }

  private static boolean isList(DataType type) {
    return type.layout == Layout.LIST
        || type.layout == Layout.LIST_VIEW
        || type.layout == Layout.FIXED_LIST;
  }

  private static boolean isUnion(DataType type) {
    return type.layout == Layout.SPARSE_UNION || type.layout == Layout.DENSE_UNION;
  }

  private static int variantIndex(DataType type, Variant variant) {
    for (int i = 0; i < type.children().size(); i++) {
      if (type.children().get(i).name().equals(variant.name())) {
        return i;
      }
    }
    throw unsuitable(type, variant);
  }

  private static IllegalArgumentException unsuitable(DataType type, Object value) {
    return new IllegalArgumentException(value + " is not a value of type " + type);
  }
}
