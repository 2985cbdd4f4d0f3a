package dev.millrace.importer.mcap.format;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.bag.Bag;
import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the index at the end of a file. */
final class Summary {
  private static final int FOOTER_BYTES = Op.HEAD_BYTES + 20;
  private static final int CHUNK_CRC_AT = Op.HEAD_BYTES + 24;

  private Summary() {}

  /** The offset of the summary; 0 if the file has no footer or no summary. */
  static long startIn(ByteSource file) throws IOException {
    int length = FOOTER_BYTES + McapBag.MAGIC.length;
    byte[] end =
        file.size() < length ? new byte[length] : file.readFully(file.size() - length, length);
    return end[0] == Op.FOOTER
            && McapBag.beginsWithMagic(ByteBuffer.wrap(end).position(FOOTER_BYTES))
        ? Bytes.getLong(end, Op.HEAD_BYTES)
        : 0;
  }

  /**
   * Null if the file has no summary that names its chunks and their channels, or if only a scan can
   * check its data.
   *
   * @throws MillraceException if the summary is damaged
   */
  static @Nullable Contents read(ByteSource file) throws IOException {
    long start = startIn(file);
    if (start == 0) {
      return null;
    }
    long footerAt = file.size() - McapBag.MAGIC.length - FOOTER_BYTES;
    ByteReader.require(start > 0 && start <= footerAt, "the footer points outside the file");
    byte[] bytes = Records.read(file, start, footerAt + FOOTER_BYTES - start);
    long crc = new ByteReader(bytes, bytes.length - Integer.BYTES, Integer.BYTES).u32();
    ByteReader.require(
        crc == 0 || crc == Records.crcOf(bytes, bytes.length - Integer.BYTES),
        "its checksum is wrong");
    Contents contents = new Contents();
    List<long[]> metadata = new ArrayList<>();
    Records.walk(
        bytes,
        false,
        (op, offset, in) -> {
          switch (op) {
            case Op.CHUNK_INDEX -> contents.extents.add(extent(in));
            case Op.METADATA_INDEX -> metadata.add(new long[] {in.i64(), in.i64()});
            case Op.CHANNEL -> {}
            default -> contents.learn(op, in);
          }
        });
    try {
      Records.walk(bytes, false, (op, offset, in) -> contents.learn(op == Op.CHANNEL ? op : 0, in));
    } catch (MalformedDataException schemasAreElsewhere) {
      return null;
    }
    for (long[] place : metadata) {
      Records.walk(
          Records.read(file, place[0], place[1]),
          false,
          (op, offset, in) -> contents.learn(op == Op.METADATA ? op : 0, in));
    }
    contents.extents.sort(Comparator.comparingLong(Contents.Extent::offset));
    return isComplete(contents, metadata.size()) && !hasOnlyWholeChecksum(file, start, contents)
        ? contents
        : null;
  }

  private static Contents.Extent extent(ByteReader in) {
    TimeRange times = new TimeRange(Contents.unsigned(in), Contents.unsigned(in));
    long offset = in.i64();
    long length = in.i64();
    List<Integer> channels = new ArrayList<>();
    for (ByteReader entries = in.part(in.u32());
        entries.remaining() > 0;
        entries.take(Long.BYTES)) {
      channels.add(entries.u16());
    }
    in.take(Long.BYTES);
    in.text();
    in.take(Long.BYTES);
    return new Contents.Extent(
        offset,
        length,
        true,
        Limits.check("the unpacked size of a chunk", in.i64(), Limits.MESSAGE_BYTES),
        times,
        List.copyOf(channels));
  }

  private static boolean isComplete(Contents contents, int metadata) {
    Bag.Statistics counts = contents.statistics;
    return !contents.extents.isEmpty()
        && !contents.topics.isEmpty()
        && contents.extents.stream()
            .allMatch(extent -> contents.topics.keySet().containsAll(extent.channels()))
        && (counts == null
            || (counts.chunks() <= contents.extents.size() && counts.metadata() <= metadata));
  }

  private static boolean hasOnlyWholeChecksum(ByteSource file, long start, Contents contents)
      throws IOException {
    ByteReader end =
        new ByteReader(
            Records.read(
                file, start - Op.HEAD_BYTES - Integer.BYTES, Op.HEAD_BYTES + Integer.BYTES));
    return end.u8() == Op.DATA_END
        && end.i64() == Integer.BYTES
        && end.u32() != 0
        && new ByteReader(
                    Records.read(
                        file, contents.extents.get(0).offset() + CHUNK_CRC_AT, Integer.BYTES))
                .u32()
            == 0;
  }
}
