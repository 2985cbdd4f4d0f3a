package dev.millrace.converter.csv;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A row from the start of a file, where its layout is worked out. Its fields have no padding. */
record Line(List<String> fields, long number, boolean afterBlank, boolean beginsWithValue) {
  Line(List<String> fields, long number, boolean afterBlank) {
    this(
        fields,
        number,
        afterBlank,
        isValue(fields.get(0)) && TextInterpretation.BOOLEAN.read(fields.get(0)) == null);
  }

  static boolean isValue(String text) {
    for (TextInterpretation reading : TextInterpretation.values()) {
      if (!text.isEmpty() && reading.read(text) != null) {
        return true;
      }
    }
    return false;
  }

  int size() {
    return fields.size();
  }

  /** A field beyond the last is empty. */
  String get(int field) {
    return field < fields.size() ? fields.get(field) : "";
  }

  boolean hasValue(int field) {
    return isValue(get(field));
  }

  int filled() {
    return (int) fields.stream().filter(field -> !field.isEmpty()).count();
  }

  /** Whether the line begins with #. A spreadsheet's #N/A is a missing value, and no comment. */
  boolean isComment() {
    return get(0).startsWith("#") && !ColumnGuess.isMissing(get(0));
  }

  /** The line as column names. A leading comment mark is removed if a space follows it. */
  Line asNames(char delimiter) {
    List<String> names = new ArrayList<>(fields);
    names.set(0, get(0).replaceFirst("^(#+|%|//)(\\s+|$)", ""));
    if (delimiter == Rows.SPACES) {
      names.removeIf(String::isEmpty);
      // The unit in "Time (s)" is no column of its own.
      for (int i = names.size() - 1; i > 0; i--) {
        if (names.get(i).matches("[(\\[].*[)\\]]") && !names.get(i - 1).matches("[(\\[].*")) {
          names.set(i - 1, names.get(i - 1) + " " + names.remove(i));
        }
      }
    }
    return new Line(names, number, afterBlank, false);
  }

  /** The columns in which most of some rows have a number, a time or a flag. */
  static int[] typed(List<Line> rows, int width) {
    return IntStream.range(0, width)
        .filter(
            column -> 2 * rows.stream().filter(row -> row.hasValue(column)).count() > rows.size())
        .toArray();
  }

  /**
   * The commonest number of fields, and of equally common ones the greatest; 1 if there are no
   * rows.
   */
  static int usualWidth(List<Line> rows) {
    Map<Integer, Integer> counts = new TreeMap<>(Comparator.reverseOrder());
    rows.forEach(row -> counts.merge(row.size(), 1, Integer::sum));
    return counts.isEmpty()
        ? 1
        : Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
  }
}
