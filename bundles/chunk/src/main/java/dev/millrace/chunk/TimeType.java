package dev.millrace.chunk;

import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the numbers on a timeline mean. */
public enum TimeType {
  /** A count, such as a frame number. */
  SEQUENCE(DataType.of(TypeKind.INT64)),
  /** Nanoseconds from any start. */
  DURATION(DataType.duration(TimeResolution.NANOSECOND)),
  /** Nanoseconds since the Unix epoch. */
  TIMESTAMP(DataType.timestamp(TimeResolution.NANOSECOND, ""));

  @SuppressWarnings("ImmutableEnumChecker") // DataType is immutable
  private final DataType arrowType;

  TimeType(DataType arrowType) {
    this.arrowType = arrowType;
  }

  public DataType arrowType() {
    return arrowType;
  }

  /** The time type that an Arrow type stands for, whatever its zone; null if there is none. */
  public static @Nullable TimeType of(DataType type) {
    return switch (type.kind()) {
      case INT64 -> SEQUENCE;
      case DURATION -> type.unit() == TimeResolution.NANOSECOND ? DURATION : null;
      case TIMESTAMP -> type.unit() == TimeResolution.NANOSECOND ? TIMESTAMP : null;
      default -> null;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
