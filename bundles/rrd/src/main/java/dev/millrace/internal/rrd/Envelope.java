package dev.millrace.internal.rrd;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.rrd.wire.FrameScanner;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.ProtoWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An encoded message as it travels over gRPC, in either direction: a protobuf whose field 1 is
 * Rerun's LogMsg. Within the LogMsg, the number of the field equals the message's kind in a file.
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

  /**
   * Wraps bytes as the only field of a message. If {@code field} is 0, the bytes are the whole
   * message.
   */
  public static Envelope ofField(int field, byte[] body, int at, int length) {
    return new Envelope(
        field == 0 ? new ProtoWriter(0) : new ProtoWriter(16).heading(field, length),
        body,
        at,
        length);
  }

  /**
   * Passes on a file's messages without decoding them. Each envelope is valid only during the call
   * that receives it.
   *
   * @param onDamage handles damage to the framing. Damage inside a message is left for the receiver
   *     to find.
   */
  public static void forEachIn(
      ByteSource bytes,
      DamagePolicy onDamage,
      Consumer<InputException> warnings,
      Consumer<Envelope> action) {
    Reader reader = new Reader(bytes, onDamage, warnings);
    for (Envelope next = reader.next(); next != null; next = reader.next()) {
      action.accept(next);
    }
  }

  /** Gives a file's messages one by one, as {@link #forEachIn} does. For one thread. */
  public static final class Reader {
    private final FrameScanner scanner;
    private final DamagePolicy onDamage;

    public Reader(ByteSource bytes, DamagePolicy onDamage, Consumer<InputException> warnings) {
      this.scanner = new FrameScanner(bytes, warnings);
      this.onDamage = onDamage;
    }

    /** Returns the next message, which is valid until the next call, or null at the end. */
    public @Nullable Envelope next() {
      for (FrameScanner.Found found = scanner.advance();
          found != FrameScanner.Found.NOTHING;
          found = scanner.advance()) {
        if (found == FrameScanner.Found.MESSAGE) {
          return new Envelope(
              scanner.kind(), scanner.block().bytes, scanner.at(), scanner.length());
        } else if (found == FrameScanner.Found.DAMAGE) {
          onDamage.handle(scanner.damage());
        }
      }
      return null;
    }

    /** Where the last message ends in the file. */
    public long end() {
      return scanner.offset() + Framing.PREFIX_BYTES + scanner.length();
    }

    /**
     * A copy of the last message if that is a store's info or a blueprint's activation; null if it
     * is a chunk.
     */
    public @Nullable ByteBuffer command() {
      return scanner.kind() == Framing.CHUNK
          ? null
          : ByteBuffer.wrap(
              Arrays.copyOfRange(
                  scanner.block().bytes, scanner.at(), scanner.at() + scanner.length()));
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
