package dev.millrace.rrd.wire;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts an input into messages, across concatenated streams.
 *
 * <p>A length is believed only if the protobuf fields behind it add up to exactly that, so a
 * damaged length is caught at its own message and not at the next. After damage the scanner looks
 * for the next place where that holds, byte by byte.
 */
public final class FrameScanner {
  /** What {@link #advance} found. */
  public enum Found {
    /** A message that is no end message. */
    MESSAGE,
    /** The end message of a stream. */
    FOOTER,
    DAMAGE,
    NOTHING
  }

  private static final String CUT_OFF = "it runs past the end of the input";

  private static final String ZEROS = "there are zeros in its place";

  /** Before a long message is read in, this much of it must look right. */
  private static final int PREVIEW_BYTES = 64 << 10;

  private final String name;
  private final InputWindow input;
  private final Consumer<InputException> warnings;
  private @Nullable StreamHeader header;
  private boolean streamEnded;
  private long streamOffset;

  // What was found last.
  private int kind;
  private int at;
  private int length;
  private long offset;
  private long uncompressedBytes;
  private Framing.@Nullable Trailer trailer;
  private @Nullable InputException damage;

  public FrameScanner(ByteSource source, Consumer<InputException> warnings) {
    this.name = source.name();
    this.input = new InputWindow(source);
    this.warnings = warnings;
  }

  /** Whether a further message is in the current block already, so that taking it will not wait. */
  public boolean hasMessageAtHand() {
    if (input.available() < Framing.PREFIX_BYTES) {
      return false;
    }
    long nextKind = Bytes.getLong(input.block.bytes, input.position);
    long nextLength = Bytes.getLong(input.block.bytes, input.position + 8);
    return nextKind > Framing.END
        && nextKind <= Framing.ACTIVATION
        && nextLength >= 0
        && nextLength <= input.available() - Framing.PREFIX_BYTES;
  }

  /**
   * Finds the next thing in the input.
   *
   * @throws InputException if the input is no recording, is too old, or cannot be read
   */
  public Found advance() {
    if (header == null || !hasMessageAtHand()) {
      readHeaders();
      if (input.available() == 0) {
        warnIfUnfinished();
        return Found.NOTHING;
      }
    }
    offset = input.offset();
    String fault = probe();
    if (fault != null) {
      return recover(fault);
    }
    at = input.position + Framing.PREFIX_BYTES;
    input.position =
        at + length + (kind == Framing.END && trailer != null ? Framing.TRAILER_BYTES : 0);
    streamEnded = kind == Framing.END;
    return streamEnded ? Found.FOOTER : Found.MESSAGE;
  }

  private void readHeaders() {
    for (StreamHeader next = peekHeader(); next != null; next = peekHeader()) {
      if (next.isTooOld()) {
        throw header == null
            ? new InputException(name, next.tooOld())
            : new InputException(name, input.offset(), 0, next.tooOld());
      }
      warnIfUnfinished();
      if (next.isNewerThanKnown()) {
        warnings.accept(new InputException(name, next.newerThanKnown()));
      }
      header = next;
      streamEnded = false;
      streamOffset = input.offset();
      input.position += Framing.HEADER_BYTES;
    }
    if (header == null) {
      input.ensure(64);
      throw new InputException(
          name, StreamHeader.identify(input.block.bytes, input.position, input.available()));
    }
  }

  private @Nullable StreamHeader peekHeader() {
    return input.ensure(Framing.HEADER_BYTES)
        ? StreamHeader.read(input.block.bytes, input.position)
        : null;
  }

  private void warnIfUnfinished() {
    if (header != null && header.promisesFooter() && !streamEnded) {
      warnings.accept(
          new InputException(
              name, input.offset(), 0, "truncated: the recording stops without its footer"));
    }
    streamEnded = true;
  }

  /** Checks the message at the position, and says what is wrong with it; null if nothing is. */
  private @Nullable String probe() {
    kind = -1;
    if (!input.ensure(Framing.PREFIX_BYTES)) {
      return CUT_OFF;
    }
    long claimedKind = Bytes.getLong(input.block.bytes, input.position);
    long claimedLength = Bytes.getLong(input.block.bytes, input.position + 8);
    if (claimedKind < Framing.END || claimedKind > Framing.ACTIVATION) {
      return "unknown kind of message " + Long.toUnsignedString(claimedKind);
    }
    kind = (int) claimedKind;
    try {
      length = Limits.check("its length", claimedLength, Limits.MESSAGE_BYTES);
    } catch (LimitExceededException e) {
      return e.getMessage();
    }
    int total = Framing.PREFIX_BYTES + length;
    input.ensure(Math.min(total, PREVIEW_BYTES));
    if (input.available() < total && !fieldsAddUp()) {
      return misfit();
    }
    if (!input.ensure(total)) {
      return CUT_OFF;
    }
    return !fieldsAddUp() ? misfit() : kind == Framing.END ? probeTrailer(total) : null;
  }

  private String misfit() {
    return "its contents do not match its length of " + length + " bytes";
  }

  private @Nullable String probeTrailer(int total) {
    boolean whole = input.ensure(total + Framing.TRAILER_BYTES);
    trailer = whole ? Framing.Trailer.read(input.block.bytes, input.position + total) : null;
    if (trailer != null || length > 0) {
      return trailer != null ? null : whole ? "a footer lacks its trailer" : CUT_OFF;
    }
    // Old streams end in sixteen zeros, but so begins the hole that a crash leaves in a file.
    boolean last =
        input.available() < total + Framing.PREFIX_BYTES
            || StreamHeader.read(input.block.bytes, input.position + total) != null;
    return last && !requireNonNull(header).promisesFooter() ? null : ZEROS;
  }

  /** Walks the message's fields as far as they have been read in. */
  private boolean fieldsAddUp() {
    int start = input.position + Framing.PREFIX_BYTES;
    int present = input.available() - Framing.PREFIX_BYTES;
    // A field's tag and length take at most 20 bytes.
    long safeEnd = present >= length ? Long.MAX_VALUE : start + present - 20L;
    ProtoReader fields = new ProtoReader(input.block.bytes, start, length);
    uncompressedBytes = 0;
    try {
      while (fields.position() <= safeEnd && fields.next()) {
        if (kind == Framing.CHUNK && fields.field() == 3) {
          uncompressedBytes = fields.number();
        }
      }
      return true;
    } catch (MalformedDataException e) {
      return false;
    }
  }

  /** Skips to the next thing that can be read. If there is none, a lost end is only a warning. */
  private Found recover(String fault) {
    boolean inFooter = kind == Framing.END;
    boolean resumed = findNext();
    long lost = input.offset() - offset;
    boolean afterEnd = streamEnded;
    streamEnded = true;
    if (!resumed && (afterEnd || inFooter || fault.equals(CUT_OFF))) {
      String what =
          afterEnd
              ? lost + " stray bytes follow the end of the recording"
              : describeEnd(fault, inFooter);

      warnings.accept(new InputException(name, offset, lost, what));
      return Found.NOTHING;
    }
    damage = new InputException(name, offset, lost, "damaged message: " + fault);
    return Found.DAMAGE;
  }

  private String describeEnd(String fault, boolean inFooter) {
    if (fault.equals(CUT_OFF)) {
      return "truncated: the input ends at byte %d, inside %s"
          .formatted(input.offset(), inFooter ? "the footer" : "a message");
    }
    return fault.equals(ZEROS)
        ? "truncated: zeros begin here, and no message follows"
        : "the footer is damaged: " + fault;
  }

  private boolean findNext() {
    input.position++;
    for (; input.ensure(Framing.PREFIX_BYTES + 1); input.position++) {
      byte[] bytes = input.block.bytes;
      int here = input.position;
      // Every message begins with its first field, which is itself a message.
      boolean promising =
          Bytes.getLong(bytes, here) >>> 2 == 0
              && Bytes.getInt(bytes, here + 8) > 0
              && bytes[here + Framing.PREFIX_BYTES] == (1 << 3 | ProtoReader.BYTES);
      if (promising ? probe() == null : StreamHeader.isReadable(bytes, here)) {
        return true;
      }
    }
    input.position += input.available();
    return false;
  }

  public int kind() {
    return kind;
  }

  /** Holds the message until the next {@link #advance}, unless it is retained. */
  public Block block() {
    return input.block;
  }

  /** Where the message's protobuf begins in the block. */
  public int at() {
    return at;
  }

  public int length() {
    return length;
  }

  /** Where the message, with its prefix, begins in the input. */
  public long offset() {
    return offset;
  }

  /** Where the current stream begins in the input. */
  public long streamOffset() {
    return streamOffset;
  }

  /** About the memory that the message takes, at its largest. */
  public long weight() {
    return Math.max(length, Math.min(uncompressedBytes, Limits.MESSAGE_BYTES));
  }

  /** Of a footer; null if it has none, as before Rerun 0.28. */
  public Framing.@Nullable Trailer trailer() {
    return trailer;
  }

  public InputException damage() {
    return requireNonNull(damage);
  }
}
