package dev.millrace.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.BodyReader;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TimeResolution;
import dev.millrace.chunk.arrow.TypeKind;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.Types.MinorType;

/**
 * Makes tables of random types from raw buffers, as another program might have sent them: offsets
 * begin above zero, children are longer than their parents need, and nulls cover real values.
 */
final class RandomTables {
  private static final List<DataType> LEAVES =
      Stream.concat(
              Stream.of(
                      TypeKind.NULL,
                      TypeKind.BOOL,
                      TypeKind.INT8,
                      TypeKind.INT16,
                      TypeKind.INT32,
                      TypeKind.INT64,
                      TypeKind.UINT8,
                      TypeKind.UINT16,
                      TypeKind.UINT32,
                      TypeKind.UINT64,
                      TypeKind.FLOAT16,
                      TypeKind.FLOAT32,
                      TypeKind.FLOAT64,
                      TypeKind.DATE32,
                      TypeKind.DATE64,
                      TypeKind.INTERVAL_MONTHS,
                      TypeKind.INTERVAL_DAY_TIME,
                      TypeKind.INTERVAL_MONTH_DAY_NANO,
                      TypeKind.BINARY,
                      TypeKind.UTF8,
                      TypeKind.LARGE_BINARY,
                      TypeKind.LARGE_UTF8,
                      TypeKind.BINARY_VIEW,
                      TypeKind.UTF8_VIEW)
                  .map(DataType::of),
              Stream.of(
                  DataType.decimal(128, 38, 2),
                  DataType.decimal(256, 76, 0),
                  DataType.fixedBinary(3),
                  DataType.time(TimeResolution.MILLISECOND),
                  DataType.timestamp(TimeResolution.NANOSECOND, "UTC"),
                  DataType.duration(TimeResolution.MICROSECOND)))
          .toList();

  private final Random random;

  /** A later batch often has the same dictionary as the one before. */
  private final Map<DataType, Column> lastDictionaries = new HashMap<>();

  private RandomTables(long seed) {
    random = new Random(seed);
  }

  static Table of(long seed) {
    return new RandomTables(seed).table();
  }

  private Table table() {
    List<Field> fields =
        IntStream.rangeClosed(0, random.nextInt(3))
            .mapToObj(i -> new Field("c" + i, type(3), true, Map.of("place", "" + i)))
            .toList();
    List<List<Column>> batches = new ArrayList<>();
    for (int left = random.nextInt(4); left > 0; left--) {
      int rows = random.nextInt(5) == 0 ? 0 : random.nextInt(70);
      batches.add(fields.stream().map(field -> column(field.type(), rows)).toList());
    }
    return new Table(new TableSchema(fields, Map.of("origin", "random")), batches);
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @SuppressWarnings("EnumOrdinal") // Arrow Java uses these as type ids
  private DataType type(int depth) {
    Function<String, Field> child = name -> new Field(name, type(depth - 1), true);
    return switch (depth == 0 ? -1 : random.nextInt(11)) {
      case 0, 1 ->
          DataType.list(
              oneOf(
                  List.of(
                      TypeKind.LIST,
                      TypeKind.LARGE_LIST,
                      TypeKind.LIST_VIEW,
                      TypeKind.LARGE_LIST_VIEW)),
              child.apply("item"));
      case 2 -> {
        // Arrow Java cannot make a vector for a fixed-size list of unions.
        Field item = child.apply("item");
        yield item.type().kind().name().endsWith("UNION")
            ? item.type()
            : DataType.fixedList(item, 1 + random.nextInt(3));
      }
      case 3 -> DataType.struct(List.of(child.apply("a"), child.apply("b")));
      case 4 -> DataType.union(true, List.of(child.apply("a"), child.apply("b")), List.of(2, 7));
      // Arrow Java needs ascending type ids, and in a sparse union those of its own enum.
      case 9 ->
          DataType.union(
              false,
              List.of(
                  new Field("int", DataType.of(TypeKind.INT32), true),
                  new Field("varchar", DataType.of(TypeKind.UTF8), true)),
              List.of(MinorType.INT.ordinal(), MinorType.VARCHAR.ordinal()));
      case 5 ->
          DataType.map(
              new Field(
                  "entries",
                  DataType.struct(
                      List.of(
                          new Field("key", DataType.of(TypeKind.UTF8), false),
                          child.apply("value"))),
                  false),
              false);
      case 6 ->
          DataType.runEndEncoded(
              new Field("run_ends", DataType.of(TypeKind.INT32), false), child.apply("values"));
      case 7, 8 -> {
        DataType values = type(depth - 1);
        yield values.kind() == TypeKind.DICTIONARY
            ? values
            : DataType.dictionary(
                oneOf(List.of(TypeKind.INT8, TypeKind.UINT16, TypeKind.INT32, TypeKind.INT64)),
                values,
                random.nextBoolean());
      }
      default -> oneOf(LEAVES);
    };
  }

  private Column column(DataType type, int length) {
    RawArray array = new RawArray();
    array.add(type, length, true);
    return array.read(type);
  }

  /** The nodes and buffers of one column, in the order of a record batch. */
  private final class RawArray {
    final List<Integer> lengths = new ArrayList<>();
    final List<Boolean> haveNulls = new ArrayList<>();
    final List<Integer> bufferEnds = new ArrayList<>(List.of(0));
    final ByteArrayOutputStream body = new ByteArrayOutputStream();
    final Deque<Column> dictionaries = new ArrayDeque<>();

    void buffer(byte[] bytes) {
      body.writeBytes(bytes);
      bufferEnds.add(body.size());
    }

    void numbers(int width, int... values) {
      byte[] bytes = new byte[width * values.length];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) ((long) values[i / width] >> (8 * (i % width)));
      }
      buffer(bytes);
    }

    void noise(int size) {
      byte[] bytes = new byte[size];
      random.nextBytes(bytes);
      buffer(bytes);
    }

    /** Adds offsets that are multiples of {@code unit}, and returns the last. */
    int offsets(DataType type, int length, int unit) {
      int[] offsets = random.ints(length + 1L, 0, 4).map(step -> step * unit).toArray();
      Arrays.parallelPrefix(offsets, Integer::sum);
      numbers(type.size(), offsets);
      return offsets[length];
    }

    void children(DataType type, int length) {
      type.children().forEach(child -> add(child.type(), length, child.nullable()));
    }

    void add(DataType type, int length, boolean nullable) {
      boolean hasNulls = nullable && random.nextBoolean();
      lengths.add(length);
      haveNulls.add(hasNulls);
      if (!Set.of(
              TypeKind.NULL, TypeKind.SPARSE_UNION, TypeKind.DENSE_UNION, TypeKind.RUN_END_ENCODED)
          .contains(type.kind())) {
        noise(hasNulls ? (length + 7) / 8 : 0);
      }
      switch (type.kind()) {
        case NULL -> {}
        case BOOL -> noise((length + 7) / 8);
        case BINARY, LARGE_BINARY -> noise(offsets(type, length, 1) + random.nextInt(3));
        case UTF8, LARGE_UTF8 -> buffer(text(offsets(type, length, 2) / 2 + random.nextInt(3)));
        case BINARY_VIEW, UTF8_VIEW -> views(length);
        case LIST, LARGE_LIST, MAP -> children(type, offsets(type, length, 1) + random.nextInt(3));
        case LIST_VIEW, LARGE_LIST_VIEW -> {
          numbers(type.size(), random.ints(length, 0, 8).toArray());
          numbers(type.size(), random.ints(length, 0, 4).toArray());
          children(type, 10);
        }
        case FIXED_LIST -> children(type, length * type.size());
        case STRUCT -> children(type, length);
        case SPARSE_UNION, DENSE_UNION -> union(type, length);
        case RUN_END_ENCODED -> {
          int[] ends =
              IntStream.rangeClosed(1, length)
                  .filter(end -> end == length || random.nextBoolean())
                  .toArray();
          lengths.add(ends.length);
          haveNulls.add(false);
          noise(0);
          numbers(4, ends);
          add(type.children().get(1).type(), ends.length, true);
        }
        case DICTIONARY -> {
          if (!lastDictionaries.containsKey(type) || random.nextBoolean()) {
            lastDictionaries.put(type, column(type.element(), 1 + random.nextInt(9)));
          }
          dictionaries.add(lastDictionaries.get(type));
          numbers(type.size(), random.ints(length, 0, dictionaries.getLast().length()).toArray());
        }
        default -> noise(length * type.size());
      }
    }

    /** Letters of two bytes each. */
    byte[] text(int letters) {
      int[] points = random.ints(letters, 'α', 'ω').toArray();
      return new String(points, 0, letters).getBytes(UTF_8);
    }

    void views(int length) {
      byte[] text = text(40);
      ByteBuffer views = ByteBuffer.allocate(16 * length).order(ByteOrder.LITTLE_ENDIAN);
      for (int i = 0; i < length; i++) {
        int from = 2 * random.nextInt(20);
        int size = 2 * random.nextInt(14);
        views.putInt(16 * i, size).put(16 * i + 4, text, from, size <= 12 ? size : 4);
        if (size > 12) {
          views.putInt(16 * i + 12, from);
        }
      }
      buffer(views.array());
      buffer(text);
    }

    void union(DataType type, int length) {
      int[] variants = random.ints(length, 0, 2).toArray();
      numbers(1, Arrays.stream(variants).map(type::typeId).toArray());
      if (type.kind() == TypeKind.SPARSE_UNION) {
        children(type, length);
        return;
      }
      int[] counts = new int[2];
      numbers(4, Arrays.stream(variants).map(variant -> counts[variant]++).toArray());
      add(type.children().get(0).type(), counts[0], true);
      add(type.children().get(1).type(), counts[1], true);
    }

    Column read(DataType type) {
      return new BodyReader(body.toByteArray(), 0, body.size()) {
        @Override
        protected long nodeLength(int node) {
          return lengths.get(node);
        }

        @Override
        protected long nodeNullCount(int node) {
          return haveNulls.get(node) ? -1 : 0;
        }

        @Override
        protected long bufferOffset(int buffer) {
          return bufferEnds.get(buffer);
        }

        @Override
        protected long bufferLength(int buffer) {
          return (long) bufferEnds.get(buffer + 1) - bufferEnds.get(buffer);
        }

        @Override
        protected long variadicCount(int view) {
          return 1;
        }

        @Override
        protected Column dictionary(DataType encoded) {
          return dictionaries.remove();
        }
      }.read(type);
    }
  }
}
