package dev.millrace.importer.mcap.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.bag.Bag;
import dev.millrace.bag.Topic;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An MCAP file. Closing it does not close the {@link ByteSource}. */
public final class McapBag implements Bag {
  static final byte[] MAGIC = "\u0089MCAP0\r\n".getBytes(ISO_8859_1);

  private final ByteSource file;
  private final Contents contents;
  private final @Nullable Topic[] topics;
  private final Contents.@Nullable Extent incomplete;
  private @Nullable InputException damage;
  private int next;
  private long unpackedOffset;

  public static boolean beginsWithMagic(ByteBuffer head) {
    return head.remaining() >= MAGIC.length
        && head.slice(head.position(), MAGIC.length).equals(ByteBuffer.wrap(MAGIC));
  }

  public McapBag(ByteSource file, Consumer<InputException> warnings) throws IOException {
    this.file = file;
    if (!beginsWithMagic(ByteBuffer.wrap(file.stream(0).readNBytes(MAGIC.length)))) {
      throw new InputException(file.name(), "this is no MCAP file");
    }
    Contents listed = null;
    String problem = null;
    try {
      listed = Summary.read(file);
    } catch (MillraceException e) {
      problem = "its summary is damaged, and was not used: " + e.getMessage();
    }
    Scan scan = listed == null ? new Scan(file) : null;
    contents = scan == null ? requireNonNull(listed) : scan.contents;
    incomplete = scan == null ? null : scan.incomplete;
    if (scan != null) {
      damage = scan.damage;
      if (scan.cutAt >= 0) {
        warnings.accept(
            new InputException(
                file.name(),
                scan.cutAt,
                0,
                "the file is cut off; every complete message was read"));
      } else if (damage == null && (problem != null || Summary.startIn(file) == 0)) {
        warnings.accept(
            new InputException(
                file.name(),
                problem != null ? problem : "it has no summary, so all of it was read twice"));
      }
    }
    topics = new Topic[contents.topics.keySet().stream().mapToInt(id -> id + 1).max().orElse(0)];
    contents.topics.forEach((id, topic) -> topics[id] = topic);
  }

  /** Chunks without messages are ignored here, because their times are 0. */
  @Override
  public @Nullable Long start() {
    Statistics counts = contents.statistics;
    return counts != null
        ? (counts.messages() == 0 ? null : counts.start())
        : contents.extents.stream()
            .filter(
                extent ->
                    extent.times().min() >= 0
                        && (!extent.channels().isEmpty() || extent.times().max() > 0))
            .map(extent -> extent.times().min())
            .min(Long::compare)
            .orElse(null);
  }

  @Override
  public @Nullable Block next(Selection wanted) {
    while (next < contents.extents.size()) {
      Contents.Extent extent = contents.extents.get(next++);
      long base = unpackedOffset;
      unpackedOffset += extent.unpackedBytes();
      List<Topic> known =
          extent.channels().stream()
              .flatMap(id -> Stream.ofNullable(contents.topics.get(id)))
              .toList();
      if (known.size() < extent.channels().size()
          || contents.topics.isEmpty()
          || wanted.wantsAny(known.isEmpty() ? contents.topics.values() : known, extent.times())) {
        return new Block(extent.unpackedBytes(), sink -> read(extent, base, sink));
      }
    }
    InputException last = damage;
    damage = null;
    return last == null
        ? null
        : new Block(
            0,
            sink -> {
              throw last;
            });
  }

  private void read(Contents.Extent extent, long base, Sink sink) throws IOException {
    boolean cutOff = extent.equals(incomplete);
    try {
      byte[] records =
          extent.isChunk()
              ? Records.unpack(file, extent.offset(), extent.length(), cutOff)
              : Records.read(file, extent.offset(), extent.length());
      Records.walk(
          records,
          cutOff,
          (op, offset, in) -> {
            if (op == Op.MESSAGE) {
              int id = in.u16();
              Topic topic = id < topics.length ? topics[id] : null;
              if (topic == null) {
                throw new MalformedDataException(
                    "a message is on the channel " + id + ", which is not defined");
              }
              in.take(Integer.BYTES);
              sink.accept(
                  topic,
                  (base + offset) / Contents.POSITION_BYTES,
                  Contents.unsigned(in),
                  Contents.unsigned(in),
                  records,
                  in.position(),
                  in.remaining());
            }
          });
    } catch (MillraceException e) {
      throw new InputException(
          file.name(), extent.offset(), extent.length(), String.valueOf(e.getMessage()));
    }
  }

  @Override
  public Map<String, Map<String, String>> metadata() {
    return contents.metadata;
  }

  @Override
  public @Nullable Statistics statistics() {
    return contents.statistics;
  }
}
