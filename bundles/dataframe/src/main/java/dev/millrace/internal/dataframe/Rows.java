package dev.millrace.internal.dataframe;

import dev.millrace.chunk.arrow.Column;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Some rows of a batch, in order, as runs of neighbours. */
final class Rows {
  /** Takes the rows from one up to another. */
  @FunctionalInterface
  interface Run {
    void accept(int from, int to);
  }

  private int[] bounds = new int[2];
  private int size;

  void add(int from, int to) {
    if (size == 0 || bounds[size - 1] != from) {
      bounds = size < bounds.length ? bounds : Arrays.copyOf(bounds, 2 * size);
      bounds[size] = from;
      size += 2;
    }
    bounds[size - 1] = to;
  }

  void forEachRun(Run action) {
    for (int i = 0; i < size; i += 2) {
      action.accept(bounds[i], bounds[i + 1]);
    }
  }

  boolean hasValueIn(Column column) {
    for (int i = 0; i < size; i += 2) {
      if (IntStream.range(bounds[i], bounds[i + 1]).anyMatch(row -> !column.isNull(row))) {
        return true;
      }
    }
    return false;
  }
}
