package dev.millrace.rrd.wire;

import dev.millrace.chunk.error.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A large protobuf message as arrays that follow each other, so that nesting it copies nothing. */
public final class ProtoPieces {
  private final List<byte[]> pieces = new ArrayList<>();

  /** Adds some small fields. */
  public ProtoPieces add(ProtoWriter fields) {
    pieces.add(Arrays.copyOf(fields.array(), fields.size()));
    return this;
  }

  /** Adds a field of bytes, or a message. */
  public ProtoPieces add(int field, List<byte[]> value) {
    add(new ProtoWriter().heading(field, size(value)));
    pieces.addAll(value);
    return this;
  }

  public List<byte[]> pieces() {
    return pieces;
  }

  /** The bytes in all the arrays together. */
  public static int size(List<byte[]> pieces) {
    long size = pieces.stream().mapToLong(piece -> piece.length).sum();
    return Limits.check("the size of a message", size, Limits.MESSAGE_BYTES);
  }
}
