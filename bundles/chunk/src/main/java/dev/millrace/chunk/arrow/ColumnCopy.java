package dev.millrace.chunk.arrow;

import java.util.Objects;

/** Copies a range of a column to the end of a builder, for every Arrow layout. */
final class ColumnCopy {
  private ColumnCopy() {}

  static void append(ColumnBuilder target, Column source, int from, int to) {
    Objects.checkFromToIndex(from, to, source.length);
    int count = to - from;
    if (count == 0) {
      return;
    }
    switch (target.type.layout) {
      case NULL -> {}
      case BITS -> {
        target.growBits(count);
        Bytes.copyBits(source.data, source.dataAt, from, count, target.data, target.length);
      }
      case FIXED ->
          target.putData(
              source.data, source.dataAt + from * target.type.width, count * target.type.width);
      case BINARY -> {
        int start = source.offset(from);
        appendOffsets(target, source, from, count, target.dataBytes - start);
        target.putData(source.data, source.dataAt + start, source.offset(to) - start);
      }
      case LIST -> {
        if (source.hasSharedSteps() && canShareSteps(target, count)) {
          target.offsets = Steps.SHARED;
          target.children[0].append(source.children[0], from, to);
          break;
        }
        int start = source.offset(from);
        appendOffsets(target, source, from, count, target.children[0].length - start);
        target.children[0].append(source.children[0], start, source.offset(to));
      }
      case FIXED_LIST ->
          target.children[0].append(
              source.children[0], from * target.type.width, to * target.type.width);
      case STRUCT -> appendChildren(target, source, from, to);
      default -> appendRare(target, source, from, to);
    }
    if (source.nullCount != 0 || target.nullCount != 0) {
      appendValidity(target, source, from, count);
    }
    target.length += count;
  }

  /** Apart, to keep the common layouts' method small enough to compile quickly. */
  private static void appendRare(ColumnBuilder target, Column source, int from, int to) {
    int count = to - from;
    switch (target.type.layout) {
      case SPARSE_UNION -> {
        target.putData(source.data, source.dataAt + from, count);
        appendChildren(target, source, from, to);
      }
      case DENSE_UNION -> {
        target.putData(source.data, source.dataAt + from, count);
        for (int i = 0; i < count; i++) {
          int variant = source.variant(from + i);
          int at = source.offset(from + i);
          target.putOffset(target.length + i, target.children[variant].length);
          target.children[variant].append(source.children[variant], at, at + 1);
        }
      }
      case DICTIONARY -> {
        if (target.type.isOrdered()) {
          target.dictionary = target.dictionary == null ? source.children[0] : target.dictionary;
          target.putData(
              source.data, source.dataAt + from * target.type.width, count * target.type.width);
        } else {
          target.merge =
              target.merge != null
                  ? target.merge
                  : new DictionaryMerge(target.type, target.children[0]);
          target.merge.append(source, from, to, target);
        }
      }

      case VIEW -> {
        for (int i = 0; i < count; i++) {
          target.putView(target.length + i, source.getBytes(from + i));
        }
      }
      case LIST_VIEW -> {
        for (int i = 0; i < count; i++) {
          int start = source.start(from + i);
          int end = source.end(from + i);
          target.putOffset(target.length + i, target.children[0].length);
          target.putNumber(end - start, target.type.width);
          target.children[0].append(source.children[0], start, end);
        }
      }
      case RUN_ENDS -> {
        int first = source.run(from);
        int last = source.run(to - 1);
        for (int run = first; run <= last; run++) {
          target.children[0].addLong(
              target.length + Math.min(source.children[0].getLong(run), to) - from);
        }
        target.children[1].append(source.children[1], first, last + 1);
      }
      default -> throw new AssertionError(target.type);
    }
  }

  private static void appendChildren(ColumnBuilder target, Column source, int from, int to) {
    for (int i = 0; i < target.children.length; i++) {
      target.children[i].append(source.children[i], from, to);
    }
  }

  private static void appendOffsets(
      ColumnBuilder target, Column source, int from, int count, int shift) {
    int width = target.type.width;
    target.growOffsets((target.length + count + 1L) * width);
    byte[] written = target.offsets;
    byte[] origin = source.offsets;
    int read = source.offsetsAt + from * width;
    int end = (target.length + count) * width;
    for (int write = target.length * width; write < end; ) {
      read += width;
      write += width;
      Bytes.putInt(written, write, Bytes.getInt(origin, read) + shift);
    }
  }

  private static void appendValidity(ColumnBuilder target, Column source, int from, int count) {
    target.growValidity(count);
    if (source.nullCount == 0) {
      Bytes.setBits(target.validity, target.length, target.length + count);
    } else {
      target.nullCount +=
          count
              - Bytes.copyBits(
                  source.validity, source.validityAt, from, count, target.validity, target.length);
    }
  }

  private static boolean canShareSteps(ColumnBuilder target, int more) {
    return (target.sharesSteps() || (target.length == 0 && target.type.width == 4))
        && target.children[0].length == target.length
        && target.length + more <= Steps.MAX_LENGTH;
  }

  static boolean acceptsEncoded(ColumnBuilder target, Column source) {
    if (target.type.layout == Layout.DICTIONARY) {
      return target.merge != null
          ? target.merge.accepts(source.children[0])
          : target.dictionary == null || Values.equal(target.dictionary, source.children[0]);
    }
    if (target.type.layout == Layout.RUN_ENDS
        && target.children[0].type.width == 2
        && target.length > 0
        && (long) target.length + source.length > Short.MAX_VALUE) {
      return false;
    }
    for (int i = 0; i < target.children.length; i++) {
      if (!target.children[i].accepts(source.children[i])) {
        return false;
      }
    }
    return true;
  }
}
