package dev.millrace.importer.ros1;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.bag.Bag;
import dev.millrace.bag.Topic;
import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.bag.bytes.Packing;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A ROS 1 bag. Its index lists the connections and the chunks. A bag that was not closed has none,
 * and is then read twice.
 */
final class Ros1Bag implements Bag {
  private static final byte[] MAGIC = "#ROSBAG V2.0\n".getBytes(US_ASCII);
  private static final int MAX_HEADER_BYTES = 1 << 16;

  /** A chunk's connections are empty if they are not known. */
  private record Extent(long offset, long messages, TimeRange times, List<Integer> connections) {}

  /** A record in the file, with only its header read. */
  private record Head(BagRecord record, long dataAt, long dataBytes) {}

  private final ByteSource file;
  private final long size;
  private final Map<Integer, Topic> topics = new HashMap<>();
  private final List<Extent> extents = new ArrayList<>();

  /** Where a chunk lies that the file ends within. */
  private long incomplete = -1;

  private int next;
  private long position;

  Ros1Bag(ByteSource file, Consumer<InputException> warnings) throws IOException {
    this.file = file;
    this.size = file.size();
    if (!Arrays.equals(file.stream(0).readNBytes(MAGIC.length), MAGIC)) {
      throw new InputException(
          file.name(),
          "only version 2.0 of ROS 1's bag format can be read; `rosbag fix` updates older bags");
    }
    if (!readIndex()) {
      topics.clear();
      extents.clear();
      warnings.accept(
          new InputException(
              file.name(),
              scan(),
              0,
              "the bag has no complete index, and may be cut off; every complete message was read"));
    }
  }

  private byte[] read(long offset, long length) throws IOException {
    ByteReader.require(
        offset >= 0 && length >= 0 && length <= size - offset, "a record lies outside the file");
    return file.readFully(
        offset, Limits.check("the size of a record", length, Limits.MESSAGE_BYTES));
  }

  private Head headAt(long offset) throws IOException {
    int length =
        8
            + Limits.check(
                "the size of a header", new ByteReader(read(offset, 4)).u32(), MAX_HEADER_BYTES);
    BagRecord record = new BagRecord(read(offset, length));
    return new Head(record, offset + length, record.nextHeader());
  }

  private boolean readIndex() throws IOException {
    try {
      BagRecord bag = headAt(MAGIC.length).record;
      long indexAt = bag.field("index_pos").i64();
      if (bag.op() != BagRecord.BAG_HEADER || indexAt == 0) {
        return false;
      }
      for (BagRecord record = new BagRecord(read(indexAt, size - indexAt)); record.next(false); ) {
        if (record.op() == BagRecord.CONNECTION) {
          topics.put(record.connection(), record.toTopic());
        } else if (record.op() == BagRecord.CHUNK_INFO) {
          List<Integer> connections = new ArrayList<>();
          long messages = 0;
          for (; record.data.remaining() > 0; messages += record.data.u32()) {
            connections.add((int) record.data.u32());
          }
          extents.add(
              new Extent(
                  record.field("chunk_pos").i64(),
                  messages,
                  new TimeRange(record.time("start_time"), record.time("end_time")),
                  connections));
        }
      }
      extents.sort(Comparator.comparingLong(Extent::offset));
      return extents.size() == bag.field("chunk_count").u32()
          && topics.size() == bag.field("conn_count").u32();
    } catch (MillraceException scannedInstead) {
      return false;
    }
  }

  /**
   * Returns where the readable records end. A damaged chunk is listed all the same, and reported
   * when it is read.
   */
  private long scan() throws IOException {
    long at = MAGIC.length;
    while (at < size && incomplete < 0) {
      Head head;
      try {
        head = headAt(at);
        if (head.record.op() == BagRecord.CHUNK) {
          // The recorder fills in a chunk's sizes only when it is complete.
          incomplete = head.dataBytes == 0 || head.dataBytes > size - head.dataAt ? at : -1;
          extents.add(survey(at));
        }
      } catch (MillraceException e) {
        if (size - at > MAX_HEADER_BYTES && !Arrays.equals(read(at, 8), new byte[8])) {
          extents.add(new Extent(at, 0, TimeRange.ALL, List.of()));
        }
        return at;
      }
      at = Math.min(size, head.dataAt + head.dataBytes);
    }
    return incomplete < 0 ? at : incomplete;
  }

  private Extent survey(long offset) throws IOException {
    Set<Integer> connections = new HashSet<>();
    LongSummaryStatistics times = new LongSummaryStatistics();
    try {
      for (BagRecord record = new BagRecord(unpack(offset)); record.next(offset == incomplete); ) {
        if (record.op() == BagRecord.CONNECTION) {
          topics.putIfAbsent(record.connection(), record.toTopic());
        } else if (record.op() == BagRecord.MESSAGE) {
          connections.add(record.connection());
          times.accept(record.time("time"));
        }
      }
    } catch (MillraceException e) {
      return new Extent(offset, 0, TimeRange.ALL, List.of());
    }
    return new Extent(
        offset,
        times.getCount(),
        new TimeRange(times.getMin(), times.getMax()),
        List.copyOf(connections));
  }

  private byte[] unpack(long offset) throws IOException {
    Head head = headAt(offset);
    ByteReader.require(
        head.record.op() == BagRecord.CHUNK, "the index points at something other than a chunk");
    Packing packing = Packing.named(head.record.text("compression"));
    return offset == incomplete
        ? packing.salvage(read(head.dataAt, size - head.dataAt))
        : packing.unpack(read(head.dataAt, head.dataBytes), head.record.field("size").u32());
  }

  @Override
  public @Nullable Long start() {
    return extents.stream()
        .filter(extent -> extent.messages > 0)
        .map(extent -> extent.times.min())
        .min(Long::compare)
        .orElse(null);
  }

  @Override
  public @Nullable Block next(Selection wanted) throws IOException {
    while (next < extents.size()) {
      Extent extent = extents.get(next++);
      long base = position;
      position += extent.messages;
      List<Topic> known =
          extent.connections.stream().flatMap(id -> Stream.ofNullable(topics.get(id))).toList();
      if (known.isEmpty()
          || known.size() < extent.connections.size()
          || wanted.wantsAny(known, extent.times)) {
        return new Block(unpackedBytes(extent), sink -> read(extent, base, sink));
      }
    }
    return null;
  }

  private long unpackedBytes(Extent extent) throws IOException {
    try {
      return headAt(extent.offset).record.field("size").u32();
    } catch (MillraceException reportedWhenItIsRead) {
      return 0;
    }
  }

  private void read(Extent extent, long base, Sink sink) throws IOException {
    try {
      long number = base;
      for (BagRecord record = new BagRecord(unpack(extent.offset));
          record.next(extent.offset == incomplete); ) {
        if (record.op() == BagRecord.MESSAGE) {
          Topic topic = topics.get(record.connection());
          if (topic == null) {
            throw new MalformedDataException(
                "a message is on the connection " + record.connection() + ", which is not defined");
          }
          long time = record.time("time");
          sink.accept(
              topic,
              number++,
              time,
              time,
              record.data.array(),
              record.data.position(),
              record.data.remaining());
        }
      }
    } catch (MillraceException e) {
      throw new InputException(file.name(), extent.offset, 0, String.valueOf(e.getMessage()));
    }
  }
}
