package dev.millrace.rrd.wire;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.rrd.sorbet.ChunkEncoder;

/** Writes Rerun's protobuf messages. */
public final class MessageEncoder {
  /**
   * A message's protobuf.
   *
   * @param streamBytes a chunk's size before compression
   */
  public record Encoded(int kind, ProtoWriter protobuf, int streamBytes) {}

  private MessageEncoder() {}

  public static Encoded encode(Message message, boolean compress) {
    if (message instanceof Message.AddChunk add) {
      return chunk(add.store(), add.chunk(), compress);
    } else if (message instanceof Message.SetStoreInfo info) {
      return new Encoded(Framing.STORE_INFO, storeInfo(info), 0);
    } else if (message instanceof Message.ActivateBlueprint command) {
      ProtoWriter fields =
          new ProtoWriter()
              .message(1, storeId(command.store()))
              .flag(2, command.makeActive())
              .flag(3, command.makeDefault());
      return new Encoded(Framing.ACTIVATION, fields, 0);
    }
    throw new IllegalArgumentException(message + " has no form in a file");
  }

  private static Encoded chunk(StoreId store, Chunk chunk, boolean compress) {
    Payload payload =
        compress
            ? Payload.of(ChunkEncoder.encode(chunk))
            : Payload.plain(ChunkEncoder.encode(chunk));
    ProtoWriter id = storeId(store);
    ProtoWriter fields =
        new ProtoWriter(id.size() + payload.length() + 112)
            .message(1, id)
            .number(2, payload.compression())
            .number(3, payload.size())
            .number(4, 1)
            .bytes(5, payload.array(), payload.length())
            .message(6, tuid(chunk.id().nanos(), chunk.id().counter()))
            .flag(7, chunk.isStatic());
    return new Encoded(Framing.CHUNK, fields, payload.streamBytes());
  }

  private static ProtoWriter storeInfo(Message.SetStoreInfo message) {
    ProtoWriter source =
        new ProtoWriter()
            .number(1, message.source().kind())
            .message(2, new ProtoWriter().bytes(1, message.source().details()));
    ProtoWriter info =
        new ProtoWriter()
            .message(2, storeId(message.store()))
            .message(5, source)
            .message(6, new ProtoWriter().number(1, Framing.WRITTEN_VERSION));
    return new ProtoWriter()
        .message(1, tuid(message.rowId().nanos(), message.rowId().counter()))
        .message(2, info);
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
