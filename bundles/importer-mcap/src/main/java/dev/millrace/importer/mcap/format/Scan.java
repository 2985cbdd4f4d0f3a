package dev.millrace.importer.mcap.format;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MillraceException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/** Finds the contents of a file without a usable index, by reading all of it once. */
final class Scan {
  private static final int RUN_BYTES = 1 << 20;

  final Contents contents = new Contents();

  /** Where the data stops short; -1 if it is complete. */
  long cutAt = -1;

  /** The last extent, if it is a chunk that was cut off. */
  Contents.@Nullable Extent incomplete;

  /** What is wrong with the data as a whole; null if nothing is. */
  @Nullable InputException damage;

  private final ByteSource file;
  private final long size;
  private final Set<Integer> channels = new HashSet<>();
  private long first = Long.MAX_VALUE;
  private long last = Long.MIN_VALUE;
  private long runAt;
  private long at;

  Scan(ByteSource file) throws IOException {
    this.file = file;
    this.size = file.size();
    CheckedInputStream in =
        new CheckedInputStream(new BufferedInputStream(file.stream(0), 1 << 16), new CRC32());
    in.skipNBytes(McapBag.MAGIC.length);
    runAt = at = McapBag.MAGIC.length;
    try {
      boolean more = true;
      while (more) {
        more = next(in);
      }
    } catch (MillraceException e) {
      damage = new InputException(file.name(), at, size - at, String.valueOf(e.getMessage()));
    }
    endRun();
  }

  /** False at the end of the data. */
  private boolean next(CheckedInputStream in) throws IOException {
    long crc = in.getChecksum().getValue();
    ByteReader head = new ByteReader(in.readNBytes(Op.HEAD_BYTES));
    int op = head.remaining() < Op.HEAD_BYTES ? 0 : head.u8();
    long length = op == 0 ? -1 : head.i64();
    // A writer may fill in a chunk's length only when the chunk is complete.
    if (length < 0 || length > size - at - Op.HEAD_BYTES || (op == Op.CHUNK && length == 0)) {
      cutAt = at;
      if (op == Op.CHUNK) {
        chunk(size - at, true);
      }
      return false;
    }
    switch (op) {
      case Op.FOOTER -> {
        return false;
      }
      case Op.DATA_END -> {
        long stated = new ByteReader(in.readNBytes((int) Math.min(length, Integer.BYTES))).u32();
        if (stated != 0 && stated != crc) {
          damage = new InputException(file.name(), "the checksum of its data is wrong");
        }
        return false;
      }
      case Op.CHUNK -> {
        chunk(Op.HEAD_BYTES + length, false);
        in.skipNBytes(length);
      }
      case Op.SCHEMA, Op.CHANNEL, Op.METADATA, Op.MESSAGE ->
          note(
              op,
              new ByteReader(
                  in.readNBytes(
                      Limits.check("the size of a record", length, Limits.MESSAGE_BYTES))));
      default -> in.skipNBytes(length);
    }
    at += Op.HEAD_BYTES + length;
    runAt = op == Op.CHUNK ? at : runAt;
    if (channels.isEmpty() || at - runAt >= RUN_BYTES) {
      endRun();
    }
    return true;
  }

  private void note(int op, ByteReader in) {
    if (op == Op.MESSAGE) {
      channels.add(in.u16());
      in.take(Integer.BYTES);
      long time = Contents.unsigned(in);
      first = Math.min(first, time);
      last = Math.max(last, time);
    } else {
      contents.learn(op, in);
    }
  }

  /** A damaged chunk is listed all the same, and reported when it is read. */
  private void chunk(long length, boolean cutOff) throws IOException {
    endRun();
    try {
      byte[] records = Records.unpack(file, at, length, cutOff);
      Records.walk(records, cutOff, (op, offset, in) -> note(op, in));
      Contents.Extent extent = add(at, length, true, records.length);
      incomplete = cutOff ? extent : null;
    } catch (MillraceException e) {
      forget();
      if (!cutOff) {
        contents.extents.add(
            new Contents.Extent(at, length, true, length, TimeRange.ALL, List.of()));
      }
    }
  }

  private void endRun() {
    if (!channels.isEmpty()) {
      add(runAt, at - runAt, false, at - runAt);
    }
    runAt = at;
  }

  private Contents.Extent add(long offset, long length, boolean isChunk, long unpacked) {
    Contents.Extent extent =
        new Contents.Extent(
            offset, length, isChunk, unpacked, new TimeRange(first, last), List.copyOf(channels));
    contents.extents.add(extent);
    forget();
    return extent;
  }

  private void forget() {
    channels.clear();
    first = Long.MAX_VALUE;
    last = Long.MIN_VALUE;
  }
}
