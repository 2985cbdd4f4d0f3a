package dev.millrace.internal.ipc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.Utf8;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.Arrays;

/**
 * Reads a FlatBuffer in place, and checks every offset against its bounds. The generated Java
 * readers check nothing, and would allocate whatever a length claims. Positions are array indexes,
 * and {@link #ABSENT} stands for a missing field.
 */
public final class Flat {
  public static final int ABSENT = -1;

  private final byte[] bytes;
  private final int start;
  private final int end;
  private int lowestVtable;

  Flat(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int end() {
    return end;
  }

  int size() {
    return end - start;
  }

  private int checked(long at, long size) {
    if (at < start || size < 0 || at + size > end) {
      throw new MalformedDataException("the Arrow metadata points outside itself");
    }
    return (int) at;
  }

  int root() {
    return follow(checked(start, 4));
  }

  private int follow(int at) {
    return checked(at + Integer.toUnsignedLong(Bytes.getInt(bytes, at)), 4);
  }

  private int field(int table, int slot, int size) {
    if (table == ABSENT) {
      return ABSENT;
    }
    int vtable = checked((long) table - Bytes.getInt(bytes, table), 2);
    lowestVtable = Math.min(lowestVtable, vtable);
    int entry = 4 + 2 * slot;
    if (entry + 2 > (Bytes.getShort(bytes, vtable) & 0xFFFF)) {
      return ABSENT;
    }
    int offset = Bytes.getShort(bytes, checked((long) vtable + entry, 2)) & 0xFFFF;
    return offset == 0 ? ABSENT : checked((long) table + offset, size);
  }

  /** A signed scalar of 1, 2, 4 or 8 bytes. */
  long number(int table, int slot, int size, long otherwise) {
    int at = field(table, slot, size);
    return at == ABSENT ? otherwise : Bytes.get(bytes, at, size);
  }

  boolean flag(int table, int slot) {
    return number(table, slot, 1, 0) != 0;
  }

  /** The table, vector or string that a field refers to. */
  public int reference(int table, int slot) {
    int at = field(table, slot, 4);
    return at == ABSENT ? ABSENT : follow(at);
  }

  /** The length of a vector or string, whose elements begin four bytes on. */
  public int length(int vector, int elementBytes) {
    if (vector == ABSENT) {
      return 0;
    }
    int length = Bytes.getInt(bytes, vector);
    checked(vector + 4L, (long) length * elementBytes);
    return length;
  }

  /** A table in a vector, at an index below its {@link #length}. */
  public int element(int vector, int index) {
    return follow(vector + 4 + 4 * index);
  }

  /** Decodes the string at a position. An absent string is empty. */
  public String string(int string) {
    int length = length(string, 1);
    return length == 0 ? "" : text(bytes, string + 4, length);
  }

  /** Decodes the bytes of a string. */
  public static String text(byte[] bytes, int at, int length) {
    if (!Utf8.isValid(bytes, at, at + length)) {
      throw new MalformedDataException("the Arrow metadata has invalid UTF-8");
    }
    return new String(bytes, at, length, UTF_8);
  }

  public boolean stringEquals(int string, byte[] expected) {
    return length(string, 1) == expected.length
        && Arrays.equals(
            bytes, string + 4, string + 4 + expected.length, expected, 0, expected.length);
  }

  /**
   * Starts recording the lowest position that is read, for {@link #reachedBefore}. Only vtables are
   * tracked, because nothing else can lie before the place that refers to it.
   */
  public void watch() {
    lowestVtable = Integer.MAX_VALUE;
  }

  public boolean reachedBefore(int position) {
    return lowestVtable < position;
  }
}
