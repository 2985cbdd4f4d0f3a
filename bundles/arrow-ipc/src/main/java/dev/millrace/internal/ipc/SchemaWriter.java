package dev.millrace.internal.ipc;

import static java.util.Objects.requireNonNull;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.DictionaryKind;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.flatbuf.UnionMode;

/** Writes an Arrow schema. Equal fields give equal bytes, which lets readers recognise them. */
final class SchemaWriter {
  private final FlatBufferBuilder out;
  private final Map<String, Integer> valuePlaces = new HashMap<>();

  /** Dictionaries are numbered depth first, each after those inside it. */
  private long nextDictionaryId;

  SchemaWriter(FlatBufferBuilder out) {
    this.out = out;
  }

  int write(List<Field> fields, Map<String, String> metadata) {
    int fieldsVector = fields(fields);
    return Schema.createSchema(out, Endianness.Little, fieldsVector, metadata(metadata), 0);
  }

  /** How far from the buffer's end the value of one of the schema's own keys lies. */
  int valuePlace(String key) {
    return requireNonNull(valuePlaces.get(key));
  }

  private int fields(List<Field> fields) {
    int[] tables = new int[fields.size()];
    for (int i = 0; i < tables.length; i++) {
      tables[i] = field(fields.get(i));
    }
    return out.createVectorOfTables(tables);
  }

  private int field(Field field) {
    boolean encoded = field.type().kind() == TypeKind.DICTIONARY;
    DataType type = encoded ? field.type().element() : field.type();
    int children = fields(type.children());
    int encoding = 0;
    if (encoded) {
      int keys = type(DataType.of(field.type().keyKind()));
      encoding =
          DictionaryEncoding.createDictionaryEncoding(
              out, nextDictionaryId++, keys, field.type().isOrdered(), DictionaryKind.DenseArray);
    }
    return org.apache.arrow.flatbuf.Field.createField(
        out,
        out.createString(field.name()),
        field.nullable(),
        TypeTags.of(type.kind()),
        type(type),
        encoding,
        children,
        metadata(field.metadata()));
  }

  private int metadata(Map<String, String> metadata) {
    if (metadata.isEmpty()) {
      return 0;
    }
    int[] pairs = new int[metadata.size()];
    int count = 0;
    for (Map.Entry<String, String> entry : new TreeMap<>(metadata).entrySet()) {
      int key = out.createString(entry.getKey());
      int value = out.createString(entry.getValue());
      KeyValue.startKeyValue(out);
      KeyValue.addValue(out, value);
      valuePlaces.put(entry.getKey(), value);
      KeyValue.addKey(out, key);
      pairs[count++] = KeyValue.endKeyValue(out);
    }
    return out.createVectorOfTables(pairs);
  }

  private int type(DataType type) {
    TypeKind kind = type.kind();
    return switch (kind) {
      case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64 ->
          Int.createInt(out, type.size() * 8, !kind.isUnsigned());
      case FLOAT16, FLOAT32, FLOAT64 ->
          FloatingPoint.createFloatingPoint(out, (short) TypeTags.FLOATS.indexOf(kind));
      case DECIMAL -> Decimal.createDecimal(out, type.precision(), type.scale(), type.size() * 8);
      case DATE32, DATE64 ->
          org.apache.arrow.flatbuf.Date.createDate(out, (short) TypeTags.DATES.indexOf(kind));
      case TIME -> Time.createTime(out, unit(type), type.size() * 8);
      case TIMESTAMP ->
          Timestamp.createTimestamp(
              out, unit(type), type.zone().isEmpty() ? 0 : out.createString(type.zone()));
      case DURATION -> org.apache.arrow.flatbuf.Duration.createDuration(out, unit(type));
      case INTERVAL_MONTHS, INTERVAL_DAY_TIME, INTERVAL_MONTH_DAY_NANO ->
          Interval.createInterval(out, (short) TypeTags.INTERVALS.indexOf(kind));
      case FIXED_BINARY -> FixedSizeBinary.createFixedSizeBinary(out, type.size());
      case FIXED_LIST -> FixedSizeList.createFixedSizeList(out, type.size());
      case MAP -> org.apache.arrow.flatbuf.Map.createMap(out, type.isOrdered());
      case SPARSE_UNION, DENSE_UNION -> {
        int[] ids = new int[type.children().size()];
        Arrays.setAll(ids, type::typeId);
        short mode = kind == TypeKind.DENSE_UNION ? UnionMode.Dense : UnionMode.Sparse;
        yield Union.createUnion(out, mode, Union.createTypeIdsVector(out, ids));
      }
      default -> {
        out.startTable(0);
        yield out.endTable();
      }
    };
  }

  private static short unit(DataType type) {
    return (short) TypeTags.UNITS.indexOf(type.unit());
  }
}
