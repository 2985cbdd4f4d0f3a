package dev.millrace.converter.csv;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The fields of one row, without their padding. They lie in one array that is reused for later
 * rows, since most fields are parsed as numbers and never need a String.
 */
final class Row {
  char[] text = new char[256];
  long line;
  boolean isComment;
  private int[] ends = new int[16];
  private int size;

  void begin(long firstLine) {
    line = firstLine;
    size = 0;
    isComment = false;
  }

  void add(char[] source, int offset, int length) {
    int from = offset;
    int to = offset + length;
    while (from < to && Numbers.isPadding(source[from])) {
      from++;
    }
    while (to > from && Numbers.isPadding(source[to - 1])) {
      to--;
    }
    int start = start(size);
    if (start + to - from > text.length) {
      text = Arrays.copyOf(text, 2 * (start + to - from));
    }
    if (size == ends.length) {
      ends = Arrays.copyOf(ends, 2 * size);
    }
    System.arraycopy(source, from, text, start, to - from);
    ends[size++] = start + to - from;
  }

  int size() {
    return size;
  }

  /** A field beyond the last is empty. */
  int start(int field) {
    return field == 0 || size == 0 ? 0 : ends[Math.min(field, size) - 1];
  }

  int end(int field) {
    return start(field + 1);
  }

  boolean isEmpty(int field) {
    return start(field) == end(field);
  }

  /** Whether all fields from one on are empty. */
  boolean isEmptyFrom(int field) {
    return start(field) == start(size);
  }

  String get(int field) {
    return new String(text, start(field), end(field) - start(field));
  }

  boolean beginsWith(char first) {
    return !isEmpty(0) && text[0] == first;
  }

  List<String> fields() {
    return IntStream.range(0, size).mapToObj(this::get).toList();
  }

  boolean hasFields(List<String> fields) {
    return size == fields.size()
        && end(0) == fields.get(0).length()
        && (isEmpty(0) || text[0] == fields.get(0).charAt(0))
        && fields().equals(fields);
  }
}
