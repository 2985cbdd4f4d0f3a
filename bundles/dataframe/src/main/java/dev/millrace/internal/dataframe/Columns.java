package dev.millrace.internal.dataframe;

import dev.millrace.api.store.InputException;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.PlainTypes;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.ConversionException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table's columns under distinct names, and which of them have been given a purpose. */
final class Columns {
  final String table;
  final List<Field> fields = new ArrayList<>();
  private final BitSet taken = new BitSet();

  Columns(String table, List<Field> given, Consumer<String> notes) {
    this.table = table;
    Set<String> reserved =
        given.stream().map(field -> field.name().strip()).collect(Collectors.toSet());
    Set<String> used = new HashSet<>();
    Map<String, Integer> repeats = new HashMap<>();
    for (Field field : given) {
      String own = field.name().strip();
      String stem = own.isEmpty() ? "column_" + (fields.size() + 1) : own;
      String name = stem;
      while (used.contains(name) || (!name.equals(own) && reserved.contains(name))) {
        name = stem + "_" + (1 + repeats.merge(stem, 1, Integer::sum));
      }
      if (!name.equals(own)) {
        notes.accept(
            "column "
                + (fields.size() + 1)
                + (own.isEmpty() ? " has no name" : " repeats the name '" + own + "'")
                + ", and is called '"
                + name
                + "'");
      }
      for (String key : List.of(MetadataKeys.INDEX_NAME, MetadataKeys.COMPONENT)) {
        if ("".equals(field.metadata().get(key))) {
          throw new InputException(
              table, "column '" + name + "': its metadata gives an empty name as " + key);
        }
      }
      used.add(name);
      fields.add(new Field(name, field.type(), field.nullable(), field.metadata()));
    }
  }

  /**
   * Finds a column by its name; negative if there is none. Failing an exact match, it takes the
   * only column that differs in case, or by a leading # or %.
   */
  int find(String name) {
    int plain = findAlike(name);
    return plain >= 0
        ? plain
        : Stream.of("#", "%").mapToInt(mark -> findAlike(mark + name)).max().orElseThrow();
  }

  private int findAlike(String name) {
    int[] alike =
        IntStream.range(0, fields.size())
            .filter(i -> fields.get(i).name().equalsIgnoreCase(name.strip()))
            .toArray();
    return alike.length == 1
        ? alike[0]
        : IntStream.of(alike)
            .filter(i -> fields.get(i).name().equals(name.strip()))
            .findFirst()
            .orElse(-1);
  }

  /** Finds a column that an option names, and takes it. */
  int take(String name, String option) {
    int column = find(name);
    if (column < 0) {
      throw misuse(
          option
              + " names '"
              + name
              + "', which is no column; the columns are: "
              + fields.stream().limit(40).map(Field::name).collect(Collectors.joining(", "))
              + (fields.size() > 40 ? ", …" : ""));
    }
    take(column);
    return column;
  }

  void take(int column) {
    taken.set(column);
  }

  List<Integer> left() {
    return IntStream.range(0, fields.size()).filter(column -> !taken.get(column)).boxed().toList();
  }

  /** Fails for a type that cannot be carried, naming the column. */
  DataType plainType(int column) {
    Field field = fields.get(column);
    try {
      return PlainTypes.of(field.type());
    } catch (MalformedDataException e) {
      throw new InputException(
          table, "column '" + field.name() + "' has type " + field.type() + ": " + e.getMessage());
    }
  }

  ConversionException misuse(String problem) {
    return new ConversionException(table, problem);
  }
}
