package dev.millrace.chunk.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColumnBuilderTest {
  private static DataType randomType(Random random, int depth) {
    List<TypeKind> leaves =
        List.of(
            TypeKind.BOOL,
            TypeKind.INT8,
            TypeKind.UINT16,
            TypeKind.INT64,
            TypeKind.FLOAT32,
            TypeKind.UTF8,
            TypeKind.LARGE_UTF8,
            TypeKind.UTF8_VIEW,
            TypeKind.BINARY,
            TypeKind.NULL);
    List<TypeKind> lists =
        List.of(TypeKind.LIST, TypeKind.LARGE_LIST, TypeKind.LIST_VIEW, TypeKind.LARGE_LIST_VIEW);
    Function<String, Field> child = name -> new Field(name, randomType(random, depth - 1), true);
    return switch (depth == 0 ? 0 : random.nextInt(5)) {
      case 1 -> DataType.list(lists.get(random.nextInt(4)), child.apply("item"));
      case 2 -> DataType.fixedList(child.apply("item"), random.nextInt(3));
      case 3 -> DataType.struct(List.of(child.apply("a"), child.apply("b")));
      case 4 ->
          DataType.union(
              random.nextBoolean(), List.of(child.apply("a"), child.apply("b")), List.of(7, 2));
      default -> DataType.of(leaves.get(random.nextInt(leaves.size())));
    };
  }

  private static Object randomValue(Random random, DataType type) {
    if (type.kind() == TypeKind.DENSE_UNION || type.kind() == TypeKind.SPARSE_UNION) {
      Field variant = type.children().get(random.nextInt(2));
      return new Values.Variant(variant.name(), randomValue(random, variant.type()));
    }
    return switch (random.nextInt(12) == 0 ? TypeKind.NULL : type.kind()) {
      case NULL -> null;
      case BOOL -> random.nextBoolean();
      case INT8 -> (long) (byte) random.nextInt();
      case UINT16 -> (long) random.nextInt(1 << 16);
      case INT64 -> random.nextLong();
      case FLOAT32 -> random.nextFloat();
      case UTF8, LARGE_UTF8, UTF8_VIEW -> "é".repeat(random.nextInt(10));
      case BINARY -> ByteBuffer.wrap(Integer.toString(random.nextInt(1000)).getBytes(UTF_8));
      case STRUCT -> {
        Map<String, Object> fields = new HashMap<>();
        type.children()
            .forEach(field -> fields.put(field.name(), randomValue(random, field.type())));
        yield fields;
      }
      default ->
          Stream.generate(() -> randomValue(random, type.element()))
              .limit(type.kind() == TypeKind.FIXED_LIST ? type.size() : random.nextInt(4))
              .toList();
    };
  }

  @Test
  void appendedRangesEqualAListAndEarlierViewsNeverChange() {
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(seed);
      DataType type = randomType(random, 3);
      List<Object> values = Stream.generate(() -> randomValue(random, type)).limit(30).toList();
      ColumnBuilder sourceBuilder = new ColumnBuilder(type);
      values.forEach(value -> Values.add(sourceBuilder, value));
      Column source = sourceBuilder.build();

      ColumnBuilder builder = new ColumnBuilder(type);
      List<Object> expected = new ArrayList<>();
      List<Column> views = new ArrayList<>();
      for (int step = 0; step < 12; step++) {
        int from = random.nextInt(30);
        int to = Math.min(30, from + random.nextInt(11));
        builder.append(source, from, to);
        expected.addAll(values.subList(from, to));
        views.add(builder.view());
      }
      views.add(builder.build());
      assertThat(builder.length()).isEqualTo(expected.size());
      for (Column view : views) {
        assertThat(Values.list(view, 0, view.length()))
            .as("seed %d, %s", seed, type)
            .isEqualTo(expected.subList(0, view.length()));
      }
    }
  }

  @Test
  void refusesValuesThatTheTypeWouldChange() {
    for (Object value : List.of(256, -1, 1.5, "1")) {
      assertThatThrownBy(() -> Values.add(new ColumnBuilder(DataType.of(TypeKind.UINT8)), value))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void validatesUtf8AsTheJdkDoes() {
    Random random = new Random(3);
    int[] interesting = {
      0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC2, 0xE0, 0xED, 0xEE, 0xF0, 0xF4, 0xF5, 0xFF
    };
    for (int i = 0; i < 50_000; i++) {
      byte[] bytes = new byte[random.nextInt(5)];
      for (int at = 0; at < bytes.length; at++) {
        bytes[at] = (byte) interesting[random.nextInt(interesting.length)];
      }
      if (i % 2 == 0) {
        // Runs of ASCII are skipped many bytes at a time.
        byte[] padded = "a".repeat(bytes.length + random.nextInt(100)).getBytes(UTF_8);
        System.arraycopy(
            bytes, 0, padded, random.nextInt(padded.length - bytes.length + 1), bytes.length);
        bytes = padded;
      }
      boolean valid = Arrays.equals(bytes, new String(bytes, UTF_8).getBytes(UTF_8));
      assertThat(Utf8.isValid(bytes, 0, bytes.length)).as(Arrays.toString(bytes)).isEqualTo(valid);
    }
  }
}
