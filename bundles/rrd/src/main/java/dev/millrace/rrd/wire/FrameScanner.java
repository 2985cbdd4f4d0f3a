package dev.millrace.rrd.wire;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the boundaries of the messages in an input, which may be several concatenated streams.
 *
 * <p>A message's length is trusted only if its protobuf fields add up to exactly that length, so a
 * damaged length is caught at its own message and not at the next. After damage, the scanner
 * searches byte by byte for the next message that passes this test. It does the same after a
 * damaged stream header, since the messages can be decoded without one.
 */
public final class FrameScanner {
  /** What {@link #advance} found. */
  public enum Found {
    /** Any message other than the end message. */
    MESSAGE,
    /** The end message of a stream, which holds the footer. */
    FOOTER,
    DAMAGE,
    NOTHING
  }

  private static final String CUT_OFF = "it runs past the end of the input";

  private static final String ZEROS = "there are zeros in its place";

  /** Before a long message is read in, this much of it must look right. */
  private static final int PREVIEW_BYTES = 64 << 10;

  /** How far into a file, and into a pipe, a message is sought if no header is at the start. */
  private static final long FILE_SEARCH_BYTES = 256 << 20;

  private static final long PIPE_SEARCH_BYTES = 64 << 10;

  private final ByteSource source;
  private final String name;
  private final InputWindow input;
  private final Consumer<InputException> warnings;
  private boolean begun;

  // The current stream.
  private StreamHeader header = StreamHeader.UNKNOWN;
  private boolean rewritten;
  private boolean footerPromised;
  private boolean streamEnded;
  private long streamOffset;

  // What was found last.
  private int kind;
  private int at;
  private int length;
  private long offset;
  private long weight;
  private Framing.@Nullable Trailer trailer;
  private @Nullable InputException damage;

  public FrameScanner(ByteSource source, Consumer<InputException> warnings) {
    this.source = source;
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
    if (!begun || !hasMessageAtHand()) {
      if (!readHeaders()) {
        return Found.DAMAGE;
      } else if (input.available() == 0) {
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
    if (kind == Framing.STORE_INFO) {
      readPromise();
    }
    streamEnded = kind == Framing.END;
    return streamEnded ? Found.FOOTER : Found.MESSAGE;
  }

  /**
   * After a message, moves past those that follow it in its block and were checked as the block was
   * read.
   */
  public Survey.Stretch skipSurveyed(int maxMessages, long maxWeight) {
    Survey.Stretch stretch = input.survey.from(input.position, maxMessages, maxWeight);
    input.position = Math.max(input.position, stretch.end());
    return stretch;
  }

  /** Moves past any stream headers; false if one was damaged. */
  private boolean readHeaders() {
    for (StreamHeader next = peekHeader(); next != null; next = peekHeader()) {
      if (!next.isTooOld()) {
        beginStream(next);
        input.position += Framing.HEADER_BYTES;
      } else if (startsWithReadableInfo()) {
        return skipHeader("its messages are newer, but it says that " + next.tooOld());
      } else {
        throw begun
            ? new InputException(name, input.offset(), 0, next.tooOld())
            : new InputException(name, next.tooOld());
      }
    }
    if (begun) {
      return true;
    }
    input.ensure(64);
    String other = StreamHeader.identify(input.block.bytes, input.position, input.available());
    if (other != null && !startsWithReadableInfo()) {
      throw new InputException(name, other);
    }
    return skipHeader("it does not describe a stream of Rerun's");
  }

  private void beginStream(StreamHeader next) {
    warnIfUnfinished();
    begun = true;
    header = next;
    rewritten = false;
    footerPromised = next.promisesFooter();
    streamEnded = false;
    streamOffset = input.offset();
  }

  /**
   * Whether the header at the current position is followed by a store info from a supported
   * release. If so, a header that says otherwise must be damaged.
   */
  private boolean startsWithReadableInfo() {
    int start = Framing.HEADER_BYTES + Framing.PREFIX_BYTES;
    if (!input.ensure(start)) {
      return false;
    }
    long firstKind = Bytes.getLong(input.block.bytes, input.position + Framing.HEADER_BYTES);
    long size = Bytes.getLong(input.block.bytes, input.position + start - 8);
    if (firstKind != Framing.STORE_INFO
        || size < 0
        || size > PREVIEW_BYTES
        || !input.ensure(start + (int) size)) {
      return false;
    }
    try {
      ProtoReader info = new ProtoReader(input.block.bytes, input.position + start, (int) size);
      return !new StreamHeader(MessageDecoder.storeInfo(info).source().versionBits()).isTooOld();
    } catch (MalformedDataException e) {
      return false;
    }
  }

  /**
   * Moves to the first undamaged message after a damaged header, records the damage, and returns
   * false.
   */
  private boolean skipHeader(String fault) {
    boolean hasMagic =
        input.available() >= Framing.HEADER_BYTES
            && Framing.hasMagic(input.block.bytes, input.position);
    beginStream(StreamHeader.UNKNOWN);
    offset = streamOffset;
    if (!findNext(offset + searchBytes())) {
      throw new InputException(
          name,
          hasMagic
              ? "the header, at byte " + offset + ", is damaged, and no message follows it"
              : "this is not a Rerun recording, which would begin with RRF2");
    }
    damage =
        new InputException(
            name, offset, input.offset() - offset, "the header is damaged: " + fault);
    return false;
  }

  private long searchBytes() {
    try {
      return source.size() < 0 ? PIPE_SEARCH_BYTES : FILE_SEARCH_BYTES;
    } catch (IOException e) {
      throw new InputException(name, InputException.describe(e));
    }
  }

  /** Millrace's own store infos say whether a footer is to come. */
  private void readPromise() {
    for (ProtoReader fields = new ProtoReader(input.block.bytes, at, length); fields.next(); ) {
      if (fields.field() == ProtoReader.FOOTER_FOLLOWS && fields.isNumber()) {
        rewritten = true;
        footerPromised = fields.number() != 0;
      }
    }
  }

  private @Nullable StreamHeader peekHeader() {
    return input.ensure(Framing.HEADER_BYTES)
        ? StreamHeader.read(input.block.bytes, input.position)
        : null;
  }

  private void warnIfUnfinished() {
    if (footerPromised && !streamEnded) {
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
    // Old streams end in sixteen zeros, but the hole that a crash leaves in a file looks the same.
    boolean last =
        input.available() < total + Framing.PREFIX_BYTES
            || StreamHeader.read(input.block.bytes, input.position + total) != null;
    return last && !rewritten && header.endsInZeros() ? null : ZEROS;
  }

  /** Walks the message's fields as far as they have been read in. */
  private boolean fieldsAddUp() {
    int start = input.position + Framing.PREFIX_BYTES;
    int present = input.available() - Framing.PREFIX_BYTES;
    // A field's tag and length take at most 20 bytes.
    long safeEnd = present >= length ? Long.MAX_VALUE : start + present - 20L;
    weight = weigh(kind, new ProtoReader(input.block.bytes, start, length), length, safeEnd);
    return weight >= 0;
  }

  /** Estimates a message's peak memory, or returns -1 if its fields do not add up to its length. */
  static long weigh(int kind, ProtoReader fields, long length, long safeEnd) {
    long unpacked = 0;
    try {
      while (fields.position() <= safeEnd && fields.next()) {
        if (kind == Framing.CHUNK && fields.field() == 3) {
          unpacked = fields.number();
        }
      }
      return Math.max(length, Math.min(unpacked, Limits.MESSAGE_BYTES));
    } catch (MalformedDataException e) {
      return -1;
    }
  }

  /**
   * Skips the damage at the current position. If nothing readable follows, and only the end of the
   * input is lost, that is a warning and not damage.
   */
  private Found recover(String fault) {
    boolean inFooter = kind == Framing.END;
    boolean resumed = findNext(Long.MAX_VALUE);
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
    damage = new InputException(name, offset, lost, "damaged message: " + version().explain(fault));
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

  /**
   * Moves to the next undamaged message or header before the offset {@code limit}. If there is
   * none, skips all that was read and returns false.
   */
  private boolean findNext(long limit) {
    input.position++;
    for (; input.offset() < limit && input.ensure(Framing.PREFIX_BYTES + 1); input.position++) {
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

  /**
   * The release of Rerun that wrote the current stream. It is {@link StreamHeader#UNKNOWN} if the
   * header is damaged, or if Millrace wrote the stream, because the header then describes only the
   * first store.
   */
  public StreamHeader version() {
    return rewritten ? StreamHeader.UNKNOWN : header;
  }

  public int kind() {
    return kind;
  }

  /**
   * The block that holds the message. It is valid until the next {@link #advance}, unless the
   * caller retains it.
   */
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

  /**
   * Estimates the message's peak memory, which is the larger of its compressed and uncompressed
   * sizes.
   */
  public long weight() {
    return weight;
  }

  /** The trailer of the footer that was just found. Null if it has none, as before Rerun 0.28. */
  public Framing.@Nullable Trailer trailer() {
    return trailer;
  }

  public InputException damage() {
    return requireNonNull(damage);
  }
}
