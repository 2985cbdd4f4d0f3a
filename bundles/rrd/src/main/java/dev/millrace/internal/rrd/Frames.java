package dev.millrace.internal.rrd;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.rrd.wire.ApplicationIds;
import dev.millrace.rrd.wire.FrameScanner;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageDecoder;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the messages of an .rrd file together with their offsets, and loads single chunks by
 * offset.
 */
public final class Frames {
  /** Takes a message that lies, with its prefix, from {@code start} up to {@code end}. */
  @FunctionalInterface
  public interface Visitor {
    void visit(Message message, long start, long end);
  }

  /** Decoders keep the schemas that they have met, and are worth using again. */
  private static final Queue<MessageDecoder> IDLE = new ArrayBlockingQueue<>(16);

  /** Asking for a file's size takes a system call, which is worth it only before a large read. */
  private static final int LARGE_BYTES = 1 << 20;

  private Frames() {}

  /** Reads a whole file, and returns the offset at which its last undamaged message ends. */
  public static long scan(
      ByteSource bytes, DamagePolicy onDamage, Consumer<InputException> warnings, Visitor visitor) {
    FrameScanner scanner = new FrameScanner(bytes, warnings);
    ApplicationIds applications = new ApplicationIds();
    MessageDecoder decoder = new MessageDecoder(applications);
    long sound = Framing.HEADER_BYTES;
    for (FrameScanner.Found found = scanner.advance();
        found != FrameScanner.Found.NOTHING;
        found = scanner.advance()) {
      if (found == FrameScanner.Found.DAMAGE) {
        onDamage.handle(scanner.damage());
      } else if (found == FrameScanner.Found.MESSAGE) {
        long at = scanner.offset() + Framing.PREFIX_BYTES;
        try {
          Message message =
              scanner
                  .version()
                  .stamp(
                      decoder.decode(
                          scanner.kind(),
                          scanner.block().bytes,
                          scanner.at(),
                          scanner.length(),
                          at));
          if (message instanceof Message.SetStoreInfo) {
            applications.declare(message.store(), at);
          }
          visitor.visit(message, scanner.offset(), at + scanner.length());
          sound = at + scanner.length();
        } catch (MillraceException e) {
          onDamage.handle(
              Framing.damaged(
                  bytes.name(),
                  scanner.offset(),
                  scanner.length(),
                  scanner.version().explain(e.getMessage())));
        }
      }
    }
    return sound;
  }

  /**
   * Loads a chunk that Millrace wrote at a place. Any thread may call it.
   *
   * @return null if it is damaged, and the policy skips
   */
  public static @Nullable Chunk load(
      ByteSource bytes, long start, long end, ChunkId expected, DamagePolicy onDamage) {
    long at = start + Framing.PREFIX_BYTES;
    long length = end - at;
    try {
      byte[] protobuf =
          length < 0
                  || length > Limits.MESSAGE_BYTES
                  || (length >= LARGE_BYTES && end > bytes.size())
              ? null
              : new byte[(int) length];
      if (protobuf == null || bytes.stream(at).readNBytes(protobuf, 0, protobuf.length) < length) {
        throw new MalformedDataException("the file ends before it does");
      }
      MessageDecoder decoder =
          Objects.requireNonNullElseGet(
              IDLE.poll(), () -> new MessageDecoder(new ApplicationIds()));
      Chunk chunk =
          ((Message.AddChunk) decoder.decode(Framing.CHUNK, protobuf, 0, protobuf.length, at))
              .chunk();
      IDLE.offer(decoder);
      if (!chunk.id().equals(expected)) {
        throw new MalformedDataException("it is not the chunk that the index lists there");
      }
      return chunk;
    } catch (MillraceException e) {
      onDamage.handle(Framing.damaged(bytes.name(), start, length, e.getMessage()));
    } catch (NoSuchFileException e) {
      onDamage.handle(new InputException(bytes.name(), start, length, "the file is gone"));
    } catch (IOException e) {
      throw new InputException(bytes.name(), start, 0, InputException.describe(e));
    }
    return null;
  }
}
