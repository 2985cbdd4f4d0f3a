package dev.millrace.rrd;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.rrd.wire.ApplicationIds;
import dev.millrace.rrd.wire.Block;
import dev.millrace.rrd.wire.FrameScanner;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageDecoder;
import dev.millrace.rrd.wire.StreamHeader;
import dev.millrace.rrd.wire.Survey;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads an .rrd or .rbl input from start to end, which may be a pipe. It returns batches of
 * undecoded messages, so that other threads can do the decoding. It reads the output of Rerun 0.23
 * and later, including several files that were concatenated.
 */
public final class RrdReader implements MessageSource {
  /** Keeps a batch within a core's cache, and lets a queue hold several. */
  private static final long MAX_BATCH_BYTES = 2 << 20;

  private final String name;
  private final FrameScanner scanner;
  private final ApplicationIds applications = new ApplicationIds();

  /** Decoders to reuse. There are as many as there have been threads decoding at once. */
  private final Deque<MessageDecoder> idleDecoders = new ConcurrentLinkedDeque<>();

  /**
   * Creates a reader. The caller closes the source afterwards.
   *
   * @param warnings is told if the input is cut off, or has stray bytes after its end
   */
  public RrdReader(ByteSource bytes, Consumer<InputException> warnings) {
    this.name = bytes.name();
    this.scanner = new FrameScanner(bytes, warnings);
  }

  @Override
  public @Nullable MessageBatch next(int maxMessages) {
    FrameScanner.Found found = scanner.advance();
    while (found == FrameScanner.Found.FOOTER) {
      found = scanner.advance();
    }
    if (found == FrameScanner.Found.NOTHING) {
      return null;
    }
    Frames batch = new Frames(scanner.block(), scanner.version());
    while (found == FrameScanner.Found.MESSAGE) {
      if (scanner.kind() == Framing.STORE_INFO) {
        applications.declare(scanner);
      }
      batch.add(scanner);
      Survey.Stretch checked =
          scanner.skipSurveyed(maxMessages - batch.count, MAX_BATCH_BYTES - batch.bytes);
      batch.count += checked.messages();
      batch.bytes += checked.weight();
      if (batch.count >= maxMessages
          || batch.bytes >= MAX_BATCH_BYTES
          || !scanner.hasMessageAtHand()) {
        return batch;
      }
      found = scanner.advance();
    }
    batch.damage = found == FrameScanner.Found.DAMAGE ? scanner.damage() : null;
    return batch;
  }

  /** Messages that lie one after the other in a block, and perhaps the damage that follows them. */
  private final class Frames implements MessageBatch {
    private final Block block;
    private final StreamHeader version;
    private int firstAt;
    private long firstOffset;
    private @Nullable StoreId store;
    int count;
    long bytes;
    @Nullable InputException damage;

    Frames(Block block, StreamHeader version) {
      this.version = version;
      this.block = block;
      block.retain();
    }

    void add(FrameScanner frame) {
      if (count++ == 0) {
        firstAt = frame.at();
        firstOffset = frame.offset();
        store = applications.storeOf(frame);
      }
      bytes += frame.weight();
    }

    @Override
    public int messageCount() {
      return damage == null ? count : count + 1;
    }

    @Override
    public @Nullable StoreId store() {
      return store;
    }

    @Override
    public long bytes() {
      return bytes;
    }

    @Override
    public void decode(Sink sink) {
      MessageDecoder idle = idleDecoders.pollFirst();
      MessageDecoder decoder = idle != null ? idle : new MessageDecoder(applications);
      int at = firstAt;
      for (int i = 0; i < count; i++) {
        at = decodeOne(decoder, at, sink) + Framing.PREFIX_BYTES;
      }
      decoder.flush(sink);
      idleDecoders.addFirst(decoder);
      block.release();
      if (damage != null) {
        sink.refuse(damage);
      }
    }

    /** Returns where the message ends. */
    private int decodeOne(MessageDecoder decoder, int at, Sink sink) {
      int kind = Bytes.getInt(block.bytes, at - Framing.PREFIX_BYTES);
      int length = Bytes.getInt(block.bytes, at - 8);
      long offset = firstOffset + at - firstAt;
      String fault = decoder.decodeInto(sink, version, kind, block.bytes, at, length, offset);
      if (fault != null) {
        sink.refuse(Framing.damaged(name, offset, length, version.explain(fault)));
      }
      return at + length;
    }
  }
}
