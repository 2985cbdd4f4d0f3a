package dev.millrace.chunk.arrow;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A template for decoding many messages that differ only in their fixed-width values, such as
 * one-row chunks of scalars.
 *
 * <p>A stencil is made from the validated columns of one record batch, called the model. For
 * another batch body that {@link #fits}, only the fixed-width values are copied, and everything
 * else comes from the model. Any bytes are valid as fixed-width values, so the resulting columns
 * need no validation.
 */
public final class Stencil {
  private final Column[] model;
  private final byte[] body;

  /** Where each buffer of fixed-width values begins and ends in the body, in depth-first order. */
  private final int[] bounds;

  /** The same numbers in rising order. */
  private final int[] edges;

  private final int valueBytes;

  private Stencil(Column[] model, byte[] body, int[] bounds, int[] edges, int valueBytes) {
    this.edges = edges;
    this.model = model;
    this.body = body;
    this.bounds = bounds;
    this.valueBytes = valueBytes;
  }

  /**
   * Makes a stencil from columns that were read from one array, which holds their batch's body and
   * nothing else.
   *
   * @return null if the columns have nulls, values that no row uses, or a layout that stencils do
   *     not support
   */
  public static @Nullable Stencil of(Column... columns) {
    byte[] body = columns[0].data;
    List<Column> leaves = new ArrayList<>();
    for (Column column : columns) {
      if (!isPlain(column, leaves)) {
        return null;
      }
    }
    int[] bounds = new int[2 * leaves.size()];
    int bytes = 0;
    for (int i = 0; i < leaves.size(); i++) {
      Column leaf = leaves.get(i);
      if (leaf.data != body) {
        return null;
      }
      bounds[2 * i] = leaf.dataAt;
      bounds[2 * i + 1] = leaf.dataAt + leaf.dataBytes;
      bytes += leaf.dataBytes;
    }
    int[] edges = bounds.clone();
    Arrays.sort(edges);
    int covered = 0;
    for (int i = 0; i < edges.length; i += 2) {
      covered += edges[i + 1] - edges[i];
    }
    // It is less if buffers overlap, and copying them could then take far more memory than the body
    // does.
    return covered < bytes ? null : new Stencil(columns.clone(), body, bounds, edges, bytes);
  }

  private static boolean isPlain(Column column, List<Column> leaves) {
    int width = column.type.width;
    boolean plain =
        column.nullCount == 0
            && column.length > 0
            && switch (column.type.layout) {
              case FIXED -> leaves.add(column);
              case BINARY -> width == 4 && column.offset(0) == 0;
              case LIST ->
                  width == 4
                      && column.offset(0) == 0
                      && column.offset(column.length) == column.children[0].length;
              case FIXED_LIST -> width > 0 && column.children[0].length == column.length * width;
              case STRUCT -> column.children.length > 0;
              default -> false;
            };
    for (Column child : column.children) {
      plain =
          plain
              && (column.type.layout != Layout.STRUCT || child.length == column.length)
              && isPlain(child, leaves);
    }
    return plain;
  }

  /** The size of the fixed-width values of one body. */
  public int valueBytes() {
    return valueBytes;
  }

  /**
   * The offset within a body of the values of a top-level fixed-width column, given by its position
   * in the model.
   */
  public int placeOf(int column) {
    return model[column].dataAt;
  }

  /** Whether a body of the same size equals the model's in all but its fixed-width values. */
  public boolean fits(byte[] bytes, int at) {
    int from = 0;
    for (int i = 0; i < edges.length; i += 2) {
      if (!Arrays.equals(body, from, edges[i], bytes, at + from, at + edges[i])) {
        return false;
      }
      from = edges[i + 1];
    }
    return Arrays.equals(body, from, body.length, bytes, at + from, at + body.length);
  }

  /** Copies the {@link #valueBytes} of a body that {@link #fits}. */
  public void copyValues(byte[] bytes, int at, byte[] target, int targetAt) {
    int to = targetAt;
    for (int i = 0; i < bounds.length; i += 2) {
      System.arraycopy(bytes, at + bounds[i], target, to, bounds[i + 1] - bounds[i]);
      to += bounds[i + 1] - bounds[i];
    }
  }

  /**
   * Makes columns that hold the rows of {@code count} bodies, whose values {@link #copyValues} has
   * put one after the other into {@code values}. Nothing may write to that array afterwards.
   */
  public Column[] cast(byte[] values, int count) {
    Objects.checkFromIndexSize(0, Math.multiplyExact(count, valueBytes), values.length);
    return new Casting(values, count).cast(model);
  }

  private final class Casting {
    private final byte[] values;
    private final int count;
    private int nextValue;

    Casting(byte[] values, int count) {
      this.values = values;
      this.count = count;
    }

    Column[] cast(Column[] models) {
      Column[] columns = models.length == 0 ? models : new Column[models.length];
      for (int i = 0; i < models.length; i++) {
        columns[i] = cast(models[i]);
      }
      return columns;
    }

    private Column cast(Column one) {
      byte[] data = one.data;
      int at = one.dataAt;
      int bytes = one.dataBytes;
      if (one.type.layout == Layout.FIXED) {
        data = count == 1 ? values : gather(values, nextValue, bytes, valueBytes);
        at = nextValue;
        nextValue += bytes;
      } else if (one.type.layout == Layout.BINARY && count > 1) {
        bytes = one.offset(one.length);
        data = gather(data, at, bytes, 0);
      }
      return new Column(
          one.type,
          one.length * count,
          0,
          Bytes.EMPTY,
          0,
          count == 1 ? one.offsets : offsets(one),
          count == 1 ? one.offsetsAt : 0,
          data,
          count == 1 ? at : 0,
          bytes * count,
          cast(one.children));
    }

    private byte[] gather(byte[] source, int at, int bytes, int stride) {
      byte[] joined = new byte[bytes * count];
      for (int i = 0; i < count; i++) {
        System.arraycopy(source, at + i * stride, joined, i * bytes, bytes);
      }
      return joined;
    }

    private byte[] offsets(Column one) {
      int length = one.length * count;
      if (one.offsets.length == 0 || (one.hasSharedSteps() && length <= Steps.MAX_LENGTH)) {
        return one.offsets;
      }
      byte[] offsets = new byte[4 * length + 4];
      for (int i = 0; i < length; i++) {
        Bytes.putInt(
            offsets,
            4 * i + 4,
            i / one.length * one.offset(one.length) + one.offset(i % one.length + 1));
      }
      return offsets;
    }
  }
}
