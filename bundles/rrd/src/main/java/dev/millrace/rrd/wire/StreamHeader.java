package dev.millrace.rrd.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.chunk.arrow.Bytes;
import org.jspecify.annotations.Nullable;

/** The version of Rerun that a stream says it is from. */
public record StreamHeader(int major, int minor, int patch) {
  private static final int OLDEST_MINOR = 23;
  private static final int NEWEST_MINOR = 36;
  private static final int FOOTERS_SINCE_MINOR = 28;

  /** Null if the twelve bytes are not a header. */
  static @Nullable StreamHeader read(byte[] bytes, int at) {
    boolean valid =
        Framing.hasMagic(bytes, at)
            && (bytes[at + 8] == 0 || bytes[at + 8] == 1)
            && (bytes[at + 9] == 1 || bytes[at + 9] == 2)
            && Bytes.getShort(bytes, at + 10) == 0;
    return valid
        ? new StreamHeader(bytes[at + 4] & 0xFF, bytes[at + 5] & 0xFF, bytes[at + 6] & 0xFF)
        : null;
  }

  /** Whether the twelve bytes are the header of a stream that can be read. */
  public static boolean isReadable(byte[] bytes, int at) {
    StreamHeader header = read(bytes, at);
    return header != null && !header.isTooOld();
  }

  boolean isTooOld() {
    return major == 0 && minor < OLDEST_MINOR;
  }

  boolean isNewerThanKnown() {
    return major > 0 || minor > NEWEST_MINOR;
  }

  /** Whether a stream without an end message must have been cut off. */
  boolean promisesFooter() {
    return major > 0 || minor >= FOOTERS_SINCE_MINOR;
  }

  String tooOld() {
    return tooOld("Rerun " + this);
  }

  private static String tooOld(String writer) {
    return "this was written by %s, and the oldest supported version is 0.%d"
        .formatted(writer, OLDEST_MINOR);
  }

  String newerThanKnown() {
    return "this was written by Rerun %s, and the newest known version is 0.%d"
        .formatted(this, NEWEST_MINOR);
  }

  /** Says what a file is, given that its first bytes are not a header. */
  static String identify(byte[] bytes, int at, int length) {
    String start = new String(bytes, at, Math.min(length, 64), ISO_8859_1);
    if (start.isEmpty()) {
      return "the file is empty";
    } else if (start.contains("version https://git-lfs")) {
      return "this is a Git LFS pointer, not the recording itself; `git lfs pull` fetches that";
    } else if (start.startsWith("RRD\0")) {
      return "this is an RRDtool database, not a Rerun recording; the two only share the .rrd extension";
    } else if (start.startsWith("RRF0") || start.startsWith("RRF1")) {
      return tooOld("a very early Rerun");
    } else if (start.startsWith("RRF2") || "RRF2".startsWith(start)) {
      return length < Framing.HEADER_BYTES
          ? "the file is truncated at byte " + length + ", inside its header"
          : "the header, at byte 0, is damaged";
    } else if (start.startsWith("\u001f\u008b")) {
      return "this is compressed with gzip; unpack it, or pipe it in through `zcat`";
    } else if (start.startsWith("\u0089MCAP")) {
      return "this is an MCAP file; `rerun mcap convert` turns it into a recording";
    } else if (start.startsWith("#ROSBAG")) {
      return "this is a ROS 1 bag; `mcap convert` turns it into MCAP, and `rerun mcap convert` that into a recording";
    } else if (start.startsWith("SQLite format 3")) {
      return "this is an SQLite database; if it is a ROS 2 bag, `mcap convert` turns it into MCAP, and `rerun mcap convert` that into a recording";
    } else if (start.startsWith("PK\3\4")) {
      return "this is a zip archive; unpack it first, or if it is a spreadsheet, save it as CSV";
    }
    return "this is not a Rerun recording, which would begin with RRF2";
  }

  @Override
  public String toString() {
    return major + "." + minor + "." + patch;
  }
}
