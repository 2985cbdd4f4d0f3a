package dev.millrace.internal.query;

import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.query.QueryException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a table of several recordings. It takes the columns of theirs that hold the same
 * thing, and widens their types as it must.
 */
final class StackedColumn {
  private static final DataType FLOAT64 = DataType.of(TypeKind.FLOAT64);

  final ColumnKey key;
  String name;
  private final Map<String, String> metadata;
  private final StoreId firstSeenIn;

  /** Of a time, or of a cell's instances. */
  private DataType type;

  private boolean flat;

  StackedColumn(Field field, StoreId store) {
    this.key = ColumnKey.of(field);
    this.name = field.name();
    this.metadata = new HashMap<>(field.metadata());
    this.firstSeenIn = store;
    this.type = instanceType(field);
    this.flat = true;
  }

  private static boolean isList(Field field) {
    return field.metadata().containsKey(MetadataKeys.COMPONENT)
        && !field.metadata().containsKey(TableSchema.FLAT);
  }

  private static DataType instanceType(Field field) {
    return isList(field) ? field.type().element() : field.type();
  }

  /**
   * Widens this column's type so that it can hold a field with the same key. Returns false if no
   * type can hold the values of both.
   */
  boolean admit(Field field, StoreId store) {
    DataType common = common(type, instanceType(field));
    if (key.kind() == ColumnKey.Kind.TIME && !type.equals(field.type())) {
      throw new QueryException(
          "timeline '%s' is a %s in %s, and a %s in %s; choose recordings that agree"
              .formatted(
                  key.name(), TimeType.of(type), firstSeenIn, TimeType.of(field.type()), store));
    } else if (common == null) {
      return false;
    }
    type = common;
    flat &= !isList(field);
    metadata.entrySet().retainAll(field.metadata().entrySet());
    return true;
  }

  boolean holds(Field field) {
    return type.equals(common(type, instanceType(field)));
  }

  private static @Nullable DataType common(DataType a, DataType b) {
    if (a.equals(b) || a.kind() == TypeKind.NULL || b.kind() == TypeKind.NULL) {
      return a.kind() == TypeKind.NULL ? b : a;
    } else if (a.kind().isInteger() && b.kind().isInteger()) {
      return a.kind() == TypeKind.UINT64 || b.kind() == TypeKind.UINT64
          ? null
          : DataType.of(TypeKind.INT64);
    }
    return Stream.of(a.kind(), b.kind()).allMatch(kind -> kind.isFloat() || kind.isInteger())
        ? FLOAT64
        : null;
  }

  /** For readers that know no float16. */
  void widenHalfFloats() {
    type = type.kind() == TypeKind.FLOAT16 ? DataType.of(TypeKind.FLOAT32) : type;
  }

  boolean takes(Field field) {
    return holds(field)
        || (type.kind() == TypeKind.FLOAT32 && instanceType(field).kind() == TypeKind.FLOAT16);
  }

  Field field() {
    return new Field(name, flat ? type : DataType.listOf(type), true, metadata);
  }

  /** Its values for one batch. Of several sources, each row takes the first that is not null. */
  Column gather(List<Field> fields, List<Column> batch, int[] sources, int rows, StoreId store) {
    DataType result = flat ? type : DataType.listOf(type);
    ColumnBuilder target = new ColumnBuilder(result);
    if (sources.length == 1) {
      Column only = batch.get(sources[0]);
      boolean unwraps = flat && isList(fields.get(sources[0]));
      if (!unwraps && only.type().equals(result) && flat != isList(fields.get(sources[0]))) {
        return only;
      } else if (unwraps
          && only.nullCount() == 0
          && only.hasListsOfOne(0, rows)
          && only.child(0).length() == rows
          && only.child(0).type().equals(type)) {
        return only.child(0);
      }
    }
    for (int row = 0; row < rows; row++) {
      int found = 0;
      while (found < sources.length && batch.get(sources[found]).isNull(row)) {
        found++;
      }
      if (found == sources.length) {
        target.addNull();
      } else {
        add(target, batch.get(sources[found]), isList(fields.get(sources[found])), row, store);
      }
    }
    return target.view();
  }

  private void add(ColumnBuilder target, Column source, boolean isList, int row, StoreId store) {
    Column values = isList ? source.child(0) : source;
    int from = isList ? source.start(row) : row;
    int to = isList ? source.end(row) : row + 1;
    if (flat && to - from > 1) {
      throw new QueryException(
          "column '"
              + name
              + "' of "
              + store
              + " got a cell with several instances while it was read; ask again");
    } else if (flat && to == from) {
      target.addNull();
    }
    ColumnBuilder instances = flat ? target : target.items();
    for (int at = from; at < to; at++) {
      if (values.isNull(at) || values.type().kind() == TypeKind.NULL) {
        instances.addNull();
      } else if (values.type().equals(type)) {
        instances.append(values, at, at + 1);
      } else if (type.kind().isFloat()) {
        instances.addDouble(values.getDouble(at));
      } else {
        instances.addLong(values.getLong(at));
      }
    }
    if (!flat) {
      target.endList();
    }
  }
}
