package dev.millrace.chunk.arrow;

import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;

/** Checks what a column's buffers hold, once their sizes and its children have been checked. */
final class ColumnChecks {
  private ColumnChecks() {}

  static void check(Column column) {
    DataType type = column.type;
    switch (type.layout) {
      case BINARY -> {
        checkOffsets(column, column.dataBytes);
        if (type.kind().isText() && column.length > 0) {
          checkText(column);
        }
      }
      case LIST -> {
        checkOffsets(column, column.children[0].length);
        checkNulls(column, 0, 0);
      }
      case FIXED_LIST -> checkChildren(column, type.width);
      case STRUCT -> checkChildren(column, 1);
      case SPARSE_UNION, DENSE_UNION -> checkUnion(column);
      case LIST_VIEW -> checkListViews(column);
      case DICTIONARY -> checkKeys(column);
      case RUN_ENDS -> checkRunEnds(column);
      case NULL, BITS, FIXED, VIEW -> {}
    }
  }

  static void require(boolean valid, DataType type, String fault) {
    if (!valid) {
      throw new MalformedDataException("an array of " + type + " has " + fault);
    }
  }

  private static void checkOffsets(Column column, int limit) {
    if (column.length == 0 || (column.hasSharedSteps() && column.length <= limit)) {
      return;
    }
    byte[] offsets = column.offsets;
    int start = column.offsetsAt;
    long previous = 0;
    long signs = 0; // Negative once an offset is negative, or below the one before it.
    if (column.type.width == 4) {
      for (int i = 0; i <= column.length; i++) {
        long offset = Bytes.getInt(offsets, start + 4 * i);
        signs |= offset - previous;
        previous = offset;
      }
    } else {
      for (int i = 0; i <= column.length; i++) {
        long offset = Bytes.getLong(offsets, start + 8 * i);
        signs |= offset | (offset - previous);
        previous = offset;
      }
    }
    require(signs >= 0, column.type, "offsets that go backwards");
    require(previous <= limit, column.type, "offsets beyond its values");
  }

  private static void checkText(Column column) {
    int end = column.dataAt + column.offset(column.length);
    int firstWide = Utf8.skipAscii(column.data, column.dataAt + column.offset(0), end);
    if (firstWide == end) {
      return; // No offset can fall inside a character.
    }
    boolean valid = Utf8.isValid(column.data, firstWide, end);
    for (int i = 1; i < column.length; i++) {
      int at = column.dataAt + column.offset(i);
      valid &= at == end || !Utf8.isContinuation(column.data[at]);
    }
    require(valid, column.type, "invalid UTF-8");
  }

  private static void checkChildren(Column column, int perValue) {
    for (int i = 0; i < column.children.length; i++) {
      long needed = (long) column.length * perValue;
      require(column.children[i].length >= needed, column.type, "too few child values");
      checkNulls(column, i, perValue);
    }
  }

  /** A child declared not null may hold nulls only where a fixed-size parent is null itself. */
  private static void checkNulls(Column parent, int index, int perValue) {
    Column child = parent.children[index];
    if (child.nullCount == 0 || parent.type.children().get(index).nullable()) {
      return;
    }
    boolean hidden = parent.type.layout != Layout.LIST;
    for (int i = 0; i < parent.length * perValue; i++) {
      hidden &= !child.isNull(i) || parent.isNull(i / perValue);
    }
    require(hidden, parent.type, "nulls in a field that is declared not null");
  }

  private static void checkUnion(Column column) {
    for (int i = 0; i < column.length; i++) {
      int variant = column.variant(i);
      require(variant >= 0, column.type, "an unknown type id");
      int at = column.variantIndex(i);
      require(
          at >= 0 && at < column.children[variant].length,
          column.type,
          "a value beyond its variant");
    }
    if (column.type.layout == Layout.SPARSE_UNION) {
      for (Column child : column.children) {
        require(child.length >= column.length, column.type, "too few child values");
      }
    } else {
      checkExpansion(column);
    }
  }

  private static void checkListViews(Column column) {
    int width = column.type.width;
    for (int i = 0; i < column.length; i++) {
      long start = Bytes.get(column.offsets, column.offsetsAt + i * width, width);
      long size = Bytes.get(column.data, column.dataAt + i * width, width);
      require(
          start >= 0 && size >= 0 && size <= column.children[0].length - start,
          column.type,
          "a view beyond its values");
    }
    checkExpansion(column);
  }

  /** Values that share their children each get their own when they are copied. */
  private static void checkExpansion(Column column) {
    Limits.check("an array's expanded size", column.bytes(0, column.length), Limits.MESSAGE_BYTES);
  }

  private static void checkKeys(Column column) {

    for (int i = 0; i < column.length; i++) {
      long key = column.getLong(i);
      boolean known = key >= 0 && key < column.children[0].length;
      require(known || column.isNull(i), column.type, "a key beyond its dictionary");
    }
  }

  private static void checkRunEnds(Column column) {
    Column ends = column.children[0];
    require(
        ends.nullCount == 0 && ends.length == column.children[1].length,
        column.type,
        "run ends that do not match its values");
    long previous = 0;
    for (int i = 0; i < ends.length; i++) {
      require(ends.getLong(i) > previous, column.type, "run ends that do not increase");
      previous = ends.getLong(i);
    }
    require(previous >= column.length, column.type, "runs that end early");
  }
}
