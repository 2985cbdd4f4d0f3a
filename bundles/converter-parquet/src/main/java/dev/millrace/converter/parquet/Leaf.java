package dev.millrace.converter.parquet;

import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MalformedDataException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Gives the values of a primitive column as {@link Values#add} takes them. */
final class Leaf extends PrimitiveConverter {
  private static final int JULIAN_DAY_OF_1970 = 2_440_588;

  final DataType type;

  /** The size of a value, if it is a number that is stored just as its type has it. Otherwise 0. */
  final int plainBytes;

  private final String name;
  private final Consumer<Object> output;

  /** What a stored count is multiplied and divided by, to be in the unit of the type. */
  private final long multiplier;

  private final long divisor;

  /** The hint is the type that an Arrow writer had, if one wrote the file. */
  Leaf(PrimitiveType column, @Nullable DataType hint, Consumer<Object> output) {
    this.output = output;
    this.name = column.getName();
    DataType own = typeOf(column);
    this.type = hint == null ? own : restored(column, own, hint);
    this.multiplier =
        own.kind() == TypeKind.DATE32 && type.kind() == TypeKind.DATE64
            ? ParquetTypes.DAY_MILLIS
            : 1;
    this.divisor = isSecondsAsMillis(own, type) ? 1000 : 1;
    int stored =
        switch (column.getPrimitiveTypeName()) {
          case INT32, FLOAT -> 4;
          case INT64, DOUBLE -> 8;
          default -> 0;
        };
    this.plainBytes =
        multiplier == 1
                && divisor == 1
                && type.kind() != TypeKind.DECIMAL
                && type.kind() != TypeKind.NULL
                && type.size() == stored
            ? stored
            : 0;
  }

  /** Restores the writer's Arrow type where Parquet could store only a similar one. */
  private static DataType restored(PrimitiveType column, DataType own, DataType hint) {
    boolean unannotated =
        column.getLogicalTypeAnnotation() == null
            && own.kind().isInteger()
            && hint.size() == own.size()
            && Set.of(TypeKind.DURATION, TypeKind.TIMESTAMP, TypeKind.TIME, TypeKind.DATE64)
                .contains(hint.kind());
    boolean sameDecimal =
        own.kind() == TypeKind.DECIMAL
            && hint.kind() == TypeKind.DECIMAL
            && own.precision() == hint.precision()
            && own.scale() == hint.scale();
    if (unannotated
        || sameDecimal
        || isSecondsAsMillis(own, hint)
        || (own.kind() == TypeKind.DATE32 && hint.kind() == TypeKind.DATE64)) {
      return hint;
    }
    return own.kind() == TypeKind.TIMESTAMP && hint.kind() == TypeKind.TIMESTAMP
        ? DataType.timestamp(own.unit(), hint.zone())
        : own;
  }

  private static boolean isSecondsAsMillis(DataType stored, DataType original) {
    return (stored.kind() == TypeKind.TIME || stored.kind() == TypeKind.TIMESTAMP)
        && original.kind() == stored.kind()
        && stored.unit() == TimeResolution.MILLISECOND
        && original.unit() == TimeResolution.SECOND;
  }

  private static DataType typeOf(PrimitiveType column) {
    LogicalTypeAnnotation logical = column.getLogicalTypeAnnotation();
    if (logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
      return DataType.decimal(
          decimal.getPrecision() <= 38 ? 128 : 256, decimal.getPrecision(), decimal.getScale());
    } else if (logical instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation stamp) {
      return DataType.timestamp(unit(stamp.getUnit()), stamp.isAdjustedToUTC() ? "UTC" : "");
    } else if (logical instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time) {
      return DataType.time(unit(time.getUnit()));
    } else if (logical instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer) {
      return DataType.of(
          TypeKind.valueOf((integer.isSigned() ? "INT" : "UINT") + integer.getBitWidth()));
    } else if (logical instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
      return DataType.of(TypeKind.DATE32);
    } else if (logical instanceof LogicalTypeAnnotation.UnknownLogicalTypeAnnotation) {
      return DataType.of(TypeKind.NULL);
    } else if (logical instanceof LogicalTypeAnnotation.Float16LogicalTypeAnnotation) {
      return DataType.of(TypeKind.FLOAT16);
    } else if (logical != null
        && List.of(
                LogicalTypeAnnotation.stringType(),
                LogicalTypeAnnotation.enumType(),
                LogicalTypeAnnotation.jsonType())
            .contains(logical)) {
      return DataType.of(TypeKind.UTF8);
    }
    return switch (column.getPrimitiveTypeName()) {
      case BOOLEAN -> DataType.of(TypeKind.BOOL);
      case INT32 -> DataType.of(TypeKind.INT32);
      case INT64 -> DataType.of(TypeKind.INT64);
      case INT96 -> DataType.timestamp(TimeResolution.NANOSECOND, "");
      case FLOAT -> DataType.of(TypeKind.FLOAT32);
      case DOUBLE -> DataType.of(TypeKind.FLOAT64);
      case BINARY -> DataType.of(TypeKind.BINARY);
      case FIXED_LEN_BYTE_ARRAY -> DataType.fixedBinary(column.getTypeLength());
    };
  }

  private static TimeResolution unit(LogicalTypeAnnotation.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> TimeResolution.MILLISECOND;
      case MICROS -> TimeResolution.MICROSECOND;
      case NANOS -> TimeResolution.NANOSECOND;
    };
  }

  @Override
  public void addBoolean(boolean value) {
    output.accept(value);
  }

  @Override
  public void addFloat(float value) {
    output.accept((double) value);
  }

  @Override
  public void addDouble(double value) {
    output.accept(value);
  }

  @Override
  public void addInt(int value) {
    addLong(type.kind().isUnsigned() ? Integer.toUnsignedLong(value) : value);
  }

  @Override
  public void addLong(long stored) {
    if (divisor > 1 && stored % divisor != 0) {
      throw new MalformedDataException(
          "column '"
              + name
              + "' has a fraction of a second, although its Arrow type counts seconds");
    }
    long value = divisor > 1 ? stored / divisor : stored * multiplier;
    output.accept(
        type.kind() == TypeKind.DECIMAL
            ? decimal(BigInteger.valueOf(value).toByteArray())
            : value < 0 && type.kind() == TypeKind.UINT64
                ? new BigInteger(Long.toUnsignedString(value))
                : (Object) value);
  }

  @Override
  public void addBinary(Binary value) {
    output.accept(
        switch (type.kind()) {
          case UTF8 -> value.toStringUsingUTF8();
          case DECIMAL -> decimal(value.getBytes());
          case TIMESTAMP -> int96(value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN));
          default -> value.getBytes();
        });
  }

  private Object decimal(byte[] bigEndian) {
    byte[] little = new byte[type.size()];
    for (int i = 0; i < little.length; i++) {
      little[i] =
          i < bigEndian.length ? bigEndian[bigEndian.length - 1 - i] : (byte) (bigEndian[0] >> 7);
    }
    return little;
  }

  private Object int96(ByteBuffer value) {
    long nanos = value.getLong();
    try {
      return Math.addExact(
          Math.multiplyExact((long) value.getInt() - JULIAN_DAY_OF_1970, TimeUnit.DAYS.toNanos(1)),
          nanos);
    } catch (ArithmeticException e) {
      throw new MalformedDataException(
          "column '"
              + name
              + "' has an INT96 timestamp outside the years 1678 to 2261, which nanoseconds can hold");
    }
  }
}
