package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.archetype.ComponentTypes;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Values;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An array with any number of dimensions. The values are given in row-major order, in which the
 * last dimension varies fastest. Their number must be the product of the shape.
 */
public final class Tensor extends Typed<Tensor> {

  private final Map<String, Object> data = new HashMap<>();
  private int dimensions;

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public Tensor() {}

  @Override
  Archetype archetype() {
    return Archetypes.TENSOR;
  }

  /** Creates a tensor of bytes, which are read as unsigned. */
  public static Tensor of(byte[] values, long... shape) {
    return new Tensor().values("U8", values, shape);
  }

  public static Tensor of(short[] values, long... shape) {
    return new Tensor().values("I16", values, shape);
  }

  public static Tensor of(int[] values, long... shape) {
    return new Tensor().values("I32", values, shape);
  }

  public static Tensor of(long[] values, long... shape) {
    return new Tensor().values("I64", values, shape);
  }

  public static Tensor of(float[] values, long... shape) {
    return new Tensor().values("F32", values, shape);
  }

  public static Tensor of(double[] values, long... shape) {
    return new Tensor().values("F64", values, shape);
  }

  /** Creates a tensor of any type, from the little-endian bytes of its values. */
  public static Tensor of(Image.Channel type, byte[] bytes, long... shape) {
    if (bytes == null || bytes.length % type.bytes != 0) {
      return new Tensor()
          .refuse("data", "the number of bytes is not a multiple of the size of " + type);
    }

    ColumnBuilder column = new ColumnBuilder(typeOf(type.name()));
    column.addPacked(ByteBuffer.wrap(bytes));
    return new Tensor().values(type.name(), column.view(), shape);
  }

  private Tensor values(String variant, @Nullable Object values, long[] shape) {
    if (values == null || shape == null) {
      return set("data", null);
    }

    Column column = values instanceof Column given ? given : Instances.of(typeOf(variant), values);
    if (LongStream.of(shape).anyMatch(size -> size < 0)
        || LongStream.of(shape).asDoubleStream().reduce(1, (a, b) -> a * b) != column.length()) {
      return refuse(
          "data",
          "the shape " + Arrays.toString(shape) + " does not hold " + column.length() + " values");
    }

    dimensions = shape.length;
    data.put("shape", LongStream.of(shape).boxed().toList());
    data.put("buffer", new Values.Variant(variant, column));
    return one("data", data);
  }

  /** Names the dimensions. Give one name for each. */
  public Tensor dimensionNames(String... names) {
    if (names == null || names.length != dimensions) {
      return refuse("data", "it has " + dimensions + " dimensions, and needs a name for each");
    }

    data.put("names", Arrays.asList(names));
    return one("data", data);
  }

  /** Sets the values that the two ends of the viewer's colour map stand for. */
  public Tensor valueRange(double min, double max) {
    return one("value_range", List.of(min, max));
  }

  private static DataType typeOf(String variant) {
    return DataType.of(ComponentTypes.tensorKind(variant));
  }
}
