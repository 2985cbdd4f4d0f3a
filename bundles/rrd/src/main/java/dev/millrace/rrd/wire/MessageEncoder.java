package dev.millrace.rrd.wire;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.error.Limits;
import dev.millrace.internal.ipc.IpcWriter;
import dev.millrace.rrd.sorbet.ChunkEncoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes Rerun's protobuf messages, into buffers that it uses again. For one thread at a time. */
public final class MessageEncoder {
  /** Larger buffers are not kept. */
  private static final int MAX_KEPT_BYTES = 3 << 20;

  /** Room for a chunk's fields before its payload, not counting the store id. */
  private static final int HEAD_BYTES = 32;

  private static final int TAIL_BYTES = 32;

  /**
   * A message's protobuf, which is valid until the next is encoded.
   *
   * @param streamBytes a chunk's size before compression
   */
  @SuppressWarnings("ArrayRecordComponent") // a window on a buffer, and never compared
  public record Encoded(int kind, byte[] array, int at, int length, int streamBytes) {}

  private final boolean compress;
  private final boolean checksums;
  private final ChunkEncoder chunks = new ChunkEncoder();
  private final byte[][] kept = {{}, {}};
  private @Nullable StoreId lastStore;
  private ProtoWriter lastStoreId = new ProtoWriter();

  /** With checksums, each message ends in {@link ProtoReader#CHECKSUM}. */
  public MessageEncoder(boolean compress, boolean checksums) {
    this.compress = compress;
    this.checksums = checksums;
  }

  public Encoded encode(Message message) {
    if (message instanceof Message.AddChunk add) {
      return chunk(add.store(), add.chunk());
    } else if (message instanceof Message.SetStoreInfo info) {
      return command(Framing.STORE_INFO, storeInfo(info, true));
    } else if (message instanceof Message.ActivateBlueprint command) {
      return command(
          Framing.ACTIVATION,
          new ProtoWriter()
              .message(1, storeId(command.store()))
              .flag(2, command.makeActive())
              .flag(3, command.makeDefault()));
    }
    throw new IllegalArgumentException(message + " has no form in a file");
  }

  /** A store info that ends a stream, and says that the stream is complete without a footer. */
  public Encoded encodeInsteadOfFooter(Message.SetStoreInfo info) {
    return command(Framing.STORE_INFO, storeInfo(info, false));
  }

  private Encoded command(int kind, ProtoWriter fields) {
    return finish(
        kind, Arrays.copyOf(fields.array(), fields.size() + TAIL_BYTES), 0, fields.size(), 0);
  }

  /** The payload is put in place first, since the fields before it give its length. */
  private Encoded chunk(StoreId store, Chunk chunk) {
    if (!store.equals(lastStore)) {
      lastStoreId = storeId(store);
      lastStore = store;
    }
    IpcWriter stream = chunks.encode(chunk);
    int size = stream.size();
    int at = lastStoreId.size() + HEAD_BYTES;
    byte[] out = buffer(0, at + (compress ? Payload.maxCompressedBytes(size) : size) + TAIL_BYTES);
    int length = size;
    if (compress) {
      byte[] plain = buffer(1, size);
      stream.copyTo(plain, 0);
      length = Math.min(size, Payload.compress(plain, size, out, at));
    }
    if (length == size) {
      stream.copyTo(out, at);
    }
    ProtoWriter head =
        new ProtoWriter(at + 16)
            .message(1, lastStoreId)
            .number(2, length < size ? Payload.LZ4 : Payload.NONE)
            .number(3, size)
            .number(4, 1)
            .heading(5, length);
    ProtoWriter tail =
        new ProtoWriter()
            .message(6, tuid(chunk.id().nanos(), chunk.id().counter()))
            .flag(7, chunk.isStatic());
    System.arraycopy(head.array(), 0, out, at - head.size(), head.size());
    System.arraycopy(tail.array(), 0, out, at + length, tail.size());
    return finish(Framing.CHUNK, out, at - head.size(), head.size() + length + tail.size(), size);
  }

  private byte[] buffer(int which, int bytes) {
    if (bytes > MAX_KEPT_BYTES) {
      return new byte[bytes];
    }
    if (kept[which].length < bytes) {
      kept[which] = new byte[Math.min(MAX_KEPT_BYTES, bytes + bytes / 2)];
    }
    return kept[which];
  }

  private Encoded finish(int kind, byte[] out, int at, int length, int streamBytes) {
    ProtoWriter sum =
        checksums
            ? new ProtoWriter().fixed32(ProtoReader.CHECKSUM, ProtoReader.checksum(out, at, length))
            : new ProtoWriter(0);
    System.arraycopy(sum.array(), 0, out, at + length, sum.size());
    return new Encoded(
        kind,
        out,
        at,
        Limits.check("the size of a message", length + sum.size(), Limits.MESSAGE_BYTES),
        streamBytes);
  }

  private static ProtoWriter storeInfo(Message.SetStoreInfo message, boolean footerFollows) {
    ProtoWriter source =
        new ProtoWriter()
            .number(1, message.source().kind())
            .message(2, new ProtoWriter().bytes(1, message.source().details()));
    ProtoWriter info =
        new ProtoWriter()
            .message(2, storeId(message.store()))
            .message(5, source)
            .message(6, new ProtoWriter().number(1, StreamHeader.of(message.source()).bits()));
    return new ProtoWriter()
        .message(1, tuid(message.rowId().nanos(), message.rowId().counter()))
        .message(2, info)
        .flag(ProtoReader.FOOTER_FOLLOWS, footerFollows);
  }

  public static ProtoWriter storeId(StoreId store) {
    return new ProtoWriter()
        .number(1, store.isBlueprint() ? 2 : 1)
        .string(2, store.recordingId())
        .message(3, new ProtoWriter().string(1, store.applicationId()));
  }

  private static ProtoWriter tuid(long nanos, long counter) {
    return new ProtoWriter().fixed64(1, nanos).fixed64(2, counter);
  }
}
