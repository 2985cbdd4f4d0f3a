package dev.millrace.rrd.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreSource;
import dev.millrace.chunk.arrow.Bytes;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The version of Rerun that a stream says it is from.
 *
 * @param bits the header's four bytes as a little-endian number: major, minor, patch, pre-release
 */
public record StreamHeader(int bits) {
  /** The release whose format is written: 0.31.1. */
  public static final StreamHeader WRITTEN = new StreamHeader(31 << 8 | 1 << 16);

  /** Stands in for a damaged header. */
  public static final StreamHeader UNKNOWN = new StreamHeader(0);

  private static final int OLDEST_MINOR = 23;
  private static final int NEWEST_MINOR = 36;
  private static final int FOOTERS_SINCE_MINOR = 28;
  private static final int OPTIONAL_FOOTERS_SINCE_MINOR = 32;

  /** The version to write for a store: that of the SDK which logged it, if that is known. */
  public static StreamHeader of(StoreSource source) {
    StreamHeader logged = new StreamHeader(source.versionBits());
    return logged.isTooOld() ? WRITTEN : logged;
  }

  /** Null if the twelve bytes are not a header. */
  public static @Nullable StreamHeader read(byte[] bytes, int at) {
    boolean valid =
        Framing.hasMagic(bytes, at)
            && (bytes[at + 8] == 0 || bytes[at + 8] == 1)
            && (bytes[at + 9] == 1 || bytes[at + 9] == 2)
            && Bytes.getShort(bytes, at + 10) == 0;
    return valid ? new StreamHeader(Bytes.getInt(bytes, at + 4)) : null;
  }

  /** Whether the twelve bytes are the header of a stream that can be read. */
  static boolean isReadable(byte[] bytes, int at) {
    StreamHeader header = read(bytes, at);
    return header != null && !header.isTooOld();
  }

  /**
   * Gives a store info of this stream the header's version, as Rerun does. Any other message, and
   * any message if the version is unknown, stays as it is.
   */
  public Message stamp(Message message) {
    return bits != 0 && message instanceof Message.SetStoreInfo info
        ? new Message.SetStoreInfo(info.store(), info.rowId(), info.source().withVersionBits(bits))
        : message;
  }

  private boolean isBefore(int minor) {
    return (bits & 0xFF) == 0 && (bits >> 8 & 0xFF) < minor;
  }

  public boolean isTooOld() {
    return isBefore(OLDEST_MINOR);
  }

  /** Whether a stream without an end message must have been cut off. */
  boolean promisesFooter() {
    return !isBefore(FOOTERS_SINCE_MINOR) && isBefore(OPTIONAL_FOOTERS_SINCE_MINOR);
  }

  /** Whether a stream ends in an empty end message, without a trailer. */
  boolean endsInZeros() {
    return isBefore(FOOTERS_SINCE_MINOR);
  }

  String tooOld() {
    return tooOld("Rerun " + this);
  }

  private static String tooOld(String writer) {
    return "this was written by %s, and the oldest supported version is 0.%d"
        .formatted(writer, OLDEST_MINOR);
  }

  /**
   * Returns the reason why a message cannot be read, with a note if the stream is from a newer
   * Rerun than Millrace knows.
   */
  public String explain(@Nullable String fault) {
    return isBefore(NEWEST_MINOR + 1)
        ? String.valueOf(fault)
        : "%s; this was written by Rerun %s, and the newest known version is 0.%d"
            .formatted(fault, this, NEWEST_MINOR);
  }

  /**
   * Says what a file is, given that its first bytes are not a header.
   *
   * @return null if it is of no other known kind, and so may be a recording with a damaged header
   */
  static @Nullable String identify(byte[] bytes, int at, int length) {
    String start = new String(bytes, at, Math.min(length, 64), ISO_8859_1);
    if (start.isEmpty()) {
      return "the file is empty";
    } else if (start.contains("version https://git-lfs")) {
      return "this is a Git LFS pointer, not the recording itself; `git lfs pull` fetches that";
    } else if (start.startsWith("RRD\0")) {
      return "this is an RRDtool database, not a Rerun recording; the two only share the .rrd extension";
    } else if (start.startsWith("RRF0") || start.startsWith("RRF1")) {
      return tooOld("a very early Rerun");
    } else if (length < Framing.HEADER_BYTES
        && (start.startsWith("RRF2") || "RRF2".startsWith(start))) {
      return "the file is truncated at byte " + length + ", inside its header";
    } else if (start.startsWith("\u001f\u008b")) {
      return "this is compressed with gzip; unpack it, or pipe it in through `zcat`";
    } else if (Stream.of("\u0089MCAP", "#ROSBAG", "SQLite format 3").anyMatch(start::startsWith)) {
      return "this seems to be a ROS bag or an MCAP file; `millrace convert` turns it into a recording";
    } else if (start.startsWith("PK\3\4")) {
      return "this is a zip archive; unpack it first, or if it is a spreadsheet, save it as CSV";
    }
    return null;
  }

  @Override
  public String toString() {
    return (bits & 0xFF) + "." + (bits >> 8 & 0xFF) + "." + (bits >> 16 & 0xFF);
  }
}
