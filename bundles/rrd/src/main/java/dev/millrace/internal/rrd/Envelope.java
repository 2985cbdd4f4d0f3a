package dev.millrace.internal.rrd;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.rrd.wire.FrameScanner;
import dev.millrace.rrd.wire.ProtoWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;

/**
 * A message in the form in which it travels over gRPC, in either direction: as the LogMsg in field
 * 1. A LogMsg has each kind of message in the field whose number is its kind in a file.
 */
public final class Envelope {
  private final ProtoWriter head;
  private final byte[] body;
  private final int at;
  private final int length;

  Envelope(int kind, byte[] body, int at, int length) {
    this(
        new ProtoWriter(32)
            .heading(1, new ProtoWriter(24).heading(kind, length).size() + length)
            .heading(kind, length),
        body,
        at,
        length);
  }

  /** Any other protobuf message that ends in a long field. */
  Envelope(ProtoWriter head, byte[] body, int at, int length) {
    this.head = head;
    this.body = body;
    this.at = at;
    this.length = length;
  }

  /** A message of nothing but one field, or with field 0 the bytes themselves. */
  public static Envelope ofField(int field, byte[] body, int at, int length) {
    return new Envelope(
        field == 0 ? new ProtoWriter(0) : new ProtoWriter(16).heading(field, length),
        body,
        at,
        length);
  }

  /**
   * Passes on a file's messages without decoding them. Each envelope is valid during its call only.
   *
   * @param onDamage for damage to the framing. Any other is for the receiver to find.
   */
  public static void forEachIn(
      ByteSource bytes,
      DamagePolicy onDamage,
      Consumer<InputException> warnings,
      Consumer<Envelope> action) {
    FrameScanner scanner = new FrameScanner(bytes, warnings);
    for (FrameScanner.Found found = scanner.advance();
        found != FrameScanner.Found.NOTHING;
        found = scanner.advance()) {
      if (found == FrameScanner.Found.MESSAGE) {
        action.accept(
            new Envelope(scanner.kind(), scanner.block().bytes, scanner.at(), scanner.length()));
      } else if (found == FrameScanner.Found.DAMAGE) {
        onDamage.handle(scanner.damage());
      }
    }
  }

  public int size() {
    return head.size() + length;
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(head.array(), 0, head.size());
    out.write(body, at, length);
  }
}
