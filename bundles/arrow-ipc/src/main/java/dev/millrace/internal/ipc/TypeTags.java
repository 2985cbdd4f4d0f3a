package dev.millrace.internal.ipc;

import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.List;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/** How Arrow's schema format numbers the types and their units. */
final class TypeTags {
  static final List<TypeKind> FLOATS =
      List.of(TypeKind.FLOAT16, TypeKind.FLOAT32, TypeKind.FLOAT64);
  static final List<TypeKind> DATES = List.of(TypeKind.DATE32, TypeKind.DATE64);
  static final List<TypeKind> INTERVALS =
      List.of(
          TypeKind.INTERVAL_MONTHS, TypeKind.INTERVAL_DAY_TIME, TypeKind.INTERVAL_MONTH_DAY_NANO);
  static final List<TimeResolution> UNITS = List.of(TimeResolution.values());

  private static final List<TypeKind> SIMPLE =
      List.of(
          TypeKind.NULL,
          TypeKind.BOOL,
          TypeKind.BINARY,
          TypeKind.UTF8,
          TypeKind.LARGE_BINARY,
          TypeKind.LARGE_UTF8,
          TypeKind.BINARY_VIEW,
          TypeKind.UTF8_VIEW);

  private TypeTags() {}

  /** The kind of a tag that has neither parameters nor children, or null. */
  static @Nullable TypeKind simpleKind(byte tag) {
    for (TypeKind kind : SIMPLE) {
      if (of(kind) == tag) {
        return kind;
      }
    }
    return null;
  }

  static byte of(TypeKind kind) {
    return switch (kind) {
      case NULL -> Type.Null;
      case BOOL -> Type.Bool;
      case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64 -> Type.Int;
      case FLOAT16, FLOAT32, FLOAT64 -> Type.FloatingPoint;
      case DECIMAL -> Type.Decimal;
      case DATE32, DATE64 -> Type.Date;
      case TIME -> Type.Time;
      case TIMESTAMP -> Type.Timestamp;
      case DURATION -> Type.Duration;
      case INTERVAL_MONTHS, INTERVAL_DAY_TIME, INTERVAL_MONTH_DAY_NANO -> Type.Interval;
      case FIXED_BINARY -> Type.FixedSizeBinary;
      case BINARY -> Type.Binary;
      case UTF8 -> Type.Utf8;
      case LARGE_BINARY -> Type.LargeBinary;
      case LARGE_UTF8 -> Type.LargeUtf8;
      case BINARY_VIEW -> Type.BinaryView;
      case UTF8_VIEW -> Type.Utf8View;
      case LIST -> Type.List;
      case LARGE_LIST -> Type.LargeList;
      case MAP -> Type.Map;
      case LIST_VIEW -> Type.ListView;
      case LARGE_LIST_VIEW -> Type.LargeListView;
      case FIXED_LIST -> Type.FixedSizeList;
      case STRUCT -> Type.Struct_;
      case SPARSE_UNION, DENSE_UNION -> Type.Union;
      case RUN_END_ENCODED -> Type.RunEndEncoded;
      case DICTIONARY ->
          throw new IllegalArgumentException("a dictionary has the tag of its values");
    };
  }
}
