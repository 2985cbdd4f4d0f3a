package dev.millrace.chunk.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * A 64-bit hash of Arrow values, which is the same in every process. It tells whether data has been
 * seen before, and is no defence against someone who wants a collision. Only one thread may use an
 * instance.
 */
public final class ContentHash {
  /** The lengths of lists that have one item each, as most cells do. */
  private static final byte[] ONES = new byte[8192];

  static {
    for (int last = Long.BYTES - 1; last < ONES.length; last += Long.BYTES) {
      ONES[last] = 1;
    }
  }

  // Two checksums with different polynomials, both of which processors compute themselves.
  private final CRC32 first = new CRC32();
  private final CRC32C second = new CRC32C();

  /** Small items gather here, since a call of a checksum costs more than a few bytes do. */
  private final ByteBuffer pending = ByteBuffer.allocate(4096);

  public ContentHash add(long number) {
    if (pending.remaining() < Long.BYTES) {
      flush();
    }
    pending.putLong(number);
    return this;
  }

  public ContentHash add(String text) {
    return addSized(ByteBuffer.wrap(text.getBytes(UTF_8)));
  }

  /** Adds the values from {@code from} up to {@code to}. */
  public ContentHash add(Column column, int from, int to) {
    ByteBuffer plain = column.getPlainBytes(from, to);
    Layout layout = column.type().layout;
    if (plain != null) {
      add(plain);
    } else if (column.nullCount() == 0
        && from < to
        && (layout == Layout.LIST || layout == Layout.FIXED_LIST)) {
      addLengths(column, from, to);
      add(column.child(0), column.start(from), column.end(to - 1));
    } else {
      for (int row = from; row < to; row++) {
        addValue(column, row);
      }
    }
    return this;
  }

  private void addLengths(Column lists, int from, int to) {
    boolean single = lists.type().layout == Layout.LIST && lists.hasSharedSteps();
    for (int row = from; row < to; row += single ? ONES.length / Long.BYTES : 1) {
      if (single) {
        add(ByteBuffer.wrap(ONES, 0, (int) Math.min(ONES.length, (long) Long.BYTES * (to - row))));
      } else {
        add(lists.end(row) - lists.start(row));
      }
    }
  }

  private void addValue(Column column, int row) {
    Column.Slot slot = column.resolve(row);
    if (slot == null) {
      add(Long.MIN_VALUE);
      return;
    }
    Column values = slot.column();
    int at = slot.index();
    switch (values.type().layout) {
      case BITS -> add(values.getBoolean(at) ? 1 : 0);
      case FIXED -> add(values.getBytes(at));
      case BINARY, VIEW -> addSized(values.getBytes(at));
      case LIST, LIST_VIEW, FIXED_LIST ->
          add(values.end(at) - values.start(at))
              .add(values.child(0), values.start(at), values.end(at));
      case SPARSE_UNION, DENSE_UNION ->
          add(values.variant(at))
              .addValue(values.child(values.variant(at)), values.variantIndex(at));
      default ->
          IntStream.range(0, values.type().children().size())
              .forEach(i -> addValue(values.child(i), at));
    }
  }

  private ContentHash addSized(ByteBuffer bytes) {
    add(bytes.remaining()).add(bytes);
    return this;
  }

  /** Adds a buffer's remaining bytes, and advances the buffer to its limit. */
  public void add(ByteBuffer bytes) {
    if (bytes.remaining() <= pending.remaining()) {
      pending.put(bytes);
    } else {
      flush();
      first.update(bytes.duplicate());
      second.update(bytes);
    }
  }

  private void flush() {
    first.update(pending.flip());
    second.update(pending.flip());
    pending.clear();
  }

  /** The hash of everything that was added so far. */
  public long value() {
    flush();
    return (first.getValue() << 32 | second.getValue()) * 0x9E3779B97F4A7C15L;
  }
}
