package dev.millrace.rrd.wire;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreSource;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.rrd.sorbet.ChunkDecoder;
import dev.millrace.rrd.sorbet.ChunkJoiner;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads Rerun's protobuf messages. For one thread at a time. */
public final class MessageDecoder {
  /**
   * A stream up to this size is unpacked into a buffer that stays in the processor's cache, and
   * only its body is copied out. A larger one is unpacked straight into the array that its chunk
   * keeps.
   */
  private static final int SCRATCH_BYTES = 64 << 10;

  private ApplicationIds applications;
  private final ChunkDecoder chunks = new ChunkDecoder();
  private final ChunkJoiner joiner = new ChunkJoiner(chunks);
  private final byte[] scratch = new byte[SCRATCH_BYTES];
  private byte[] lastStoreBytes = {};
  private @Nullable StoreId lastStore;

  public MessageDecoder(ApplicationIds applications) {
    this.applications = applications;
  }

  /** Switches to another input. The decoder's caches stay, since they are valid for any input. */
  public MessageDecoder reading(ApplicationIds input) {
    applications = input;
    return this;
  }

  /**
   * Decodes one message, keeping nothing of the array.
   *
   * @param offset where it is in its input
   * @throws MillraceException if it is damaged
   */
  public Message decode(int kind, byte[] bytes, int at, int length, long offset) {
    List<Message> messages = decodeAll(kind, bytes, at, length, offset);
    if (messages.size() != 1) {
      throw new MalformedDataException("the Arrow batch is a dataframe, so it is no chunk");
    }
    return messages.get(0);
  }

  /**
   * Like {@link #decode}, but also converts a batch that is marked as a dataframe, which may give
   * any number of chunks.
   */
  public List<Message> decodeAll(int kind, byte[] bytes, int at, int length, long offset) {
    return decodeAll(kind, bytes, at, length, offset, false);
  }

  /**
   * Decodes a batch's next message into its sink. Rows may be held back until {@link #flush}.
   *
   * @return what is wrong with the message; null if nothing is
   */
  public @Nullable String decodeInto(
      MessageBatch.Sink sink,
      StreamHeader version,
      int kind,
      byte[] bytes,
      int at,
      int length,
      long offset) {
    List<Message> messages;
    try {
      messages = decodeAll(kind, bytes, at, length, offset, sink.takesJoined());
    } catch (MillraceException e) {
      flush(sink);
      return String.valueOf(e.getMessage());
    }
    if (kind != Framing.CHUNK) {
      joiner.closeAll();
    }
    joiner.drainTo(sink);
    for (int i = 0; i < messages.size(); i++) {
      sink.accept(version.stamp(messages.get(i)));
    }
    return null;
  }

  /**
   * Passes on the rows that were held back for joining. Call this at the end of a batch, and before
   * telling the sink of damage that was found elsewhere.
   */
  public void flush(MessageBatch.Sink sink) {
    joiner.closeAll();
    joiner.drainTo(sink);
  }

  private List<Message> decodeAll(
      int kind, byte[] bytes, int at, int length, long offset, boolean join) {
    ProtoReader fields = new ProtoReader(bytes, at, length);
    return switch (kind) {
      case Framing.CHUNK -> chunks(fields, offset, join);
      case Framing.STORE_INFO -> List.of(storeInfo(fields));
      case Framing.ACTIVATION -> List.of(activation(fields, offset));
      default -> throw new MalformedDataException("unknown kind of message " + kind);
    };
  }

  private List<Message> chunks(ProtoReader fields, long offset, boolean join) {
    StoreId store = null;
    long compression = 0;
    long size = 0;
    long encoding = 0;
    int at = 0;
    int length = 0;
    boolean journaled = false;
    while (fields.next()) {
      switch (fields.field()) {
        case 1 -> store = store(fields, offset);
        case 2 -> compression = fields.number();
        case 3 -> size = fields.number();
        case 4 -> encoding = fields.number();
        case 5 -> {
          at = fields.at();
          length = fields.length();
        }
        default -> {
          fields.verifyIfChecksum();
          journaled |= fields.field() == ProtoReader.CHECKSUM;
        }
      }
    }
    if (encoding != 1) {
      throw new MalformedDataException("the chunk has encoding " + encoding + ", not Arrow IPC");
    }
    Payload payload = new Payload(compression, size, fields.array(), at, length);
    int bytes = payload.streamBytes();
    boolean large = bytes > SCRATCH_BYTES;
    byte[] stream = payload.unpack(large ? new byte[bytes] : scratch);
    StoreId target = ProtoReader.required(store, "store id");
    if (join && joiner.offer(target, stream, bytes)) {
      return List.of();
    }
    Chunk chunk = chunks.decodeUnlessDataframe(stream, 0, bytes, large, journaled);
    if (chunk == null) {
      joiner.closeAll();
      return DeclaredDataframe.convert(
          target, payload.unpack(new byte[bytes]), applications.rowIdAt(offset));
    } else if (join) {
      joiner.passed(chunk, stream, bytes);
    }
    return List.of(new Message.AddChunk(target, chunk));
  }

  /** Nearly every message names the same store as the one before. */
  private StoreId store(ProtoReader field, long offset) {
    int at = field.at();
    if (lastStore != null
        && Arrays.equals(
            lastStoreBytes, 0, lastStoreBytes.length, field.array(), at, at + field.length())) {
      return lastStore;
    }
    PartialId id = PartialId.read(field.message());
    requireApplication(id.application, field);
    StoreId store = id.in(applications, offset);
    if (id.application != null && !id.application.isEmpty()) {
      lastStoreBytes = field.copy();
      lastStore = store;
    }
    return store;
  }

  private record PartialId(StoreId.Kind kind, String recording, @Nullable String application) {
    static PartialId read(ProtoReader fields) {
      StoreId.Kind kind = StoreId.Kind.RECORDING;
      String recording = "";
      String application = null;
      while (fields.next()) {
        switch (fields.field()) {
          case 1 -> kind = fields.number() == 2 ? StoreId.Kind.BLUEPRINT : StoreId.Kind.RECORDING;
          case 2 -> recording = fields.string();
          case 3 -> application = fields.unwrapped().string();
          default -> {}
        }
      }
      return new PartialId(kind, recording, application);
    }

    StoreId in(ApplicationIds applications, long offset) {
      return with(application != null ? null : applications.find(kind, recording, offset));
    }

    StoreId with(@Nullable String otherwise) {
      return new StoreId(
          kind,
          ProtoReader.required(application != null ? application : otherwise, "application id"),
          recording);
    }
  }

  static StoreId storeId(ProtoReader fields, ApplicationIds applications, long offset) {
    return PartialId.read(fields).in(applications, offset);
  }

  /** Reads a store id that must name its application. */
  public static StoreId storeId(ProtoReader fields) {
    return PartialId.read(fields).with(null);
  }

  /**
   * Decodes a store info. This needs no earlier message, so the thread that reads the input may
   * call it.
   */
  public static Message.SetStoreInfo storeInfo(ProtoReader fields) {
    RowId rowId = null;
    ProtoReader found = null;
    while (fields.next()) {
      switch (fields.field()) {
        case 1 -> rowId = rowId(fields.message());
        case 2 -> found = fields.message();
        default -> fields.verifyIfChecksum();
      }
    }
    ProtoReader info = ProtoReader.required(found, "store info");
    String application = null;
    PartialId id = null;
    StoreSource source = new StoreSource(0, new byte[0]);
    int version = 0;
    while (info.next()) {
      switch (info.field()) {
        case 1 -> application = info.unwrapped().string();
        case 2 -> id = PartialId.read(info.message());
        case 5 -> source = source(info.message());
        case 6 -> version = version(info.message());
        default -> {}
      }
    }
    PartialId named = ProtoReader.required(id, "store id");
    requireApplication(named.application != null ? named.application : application, fields);
    return new Message.SetStoreInfo(
        named.with(application),
        ProtoReader.required(rowId, "row id"),
        source.withVersionBits(version));
  }

  private static int version(ProtoReader fields) {
    int bits = 0;
    while (fields.next()) {
      bits = fields.field() == 1 ? (int) fields.number() : bits;
    }
    return bits;
  }

  /**
   * Refuses an empty application id in new data. A message with a checksum comes from a journal,
   * which must stay readable, so there an empty id is accepted and gets a placeholder.
   */
  private static void requireApplication(@Nullable String application, ProtoReader message) {
    if ("".equals(application) && !message.hasChecksum()) {
      throw new MalformedDataException("the application id is empty");
    }
  }

  private static RowId rowId(ProtoReader fields) {
    long nanos = 0;
    long counter = 0;
    while (fields.next()) {
      nanos = fields.field() == 1 ? fields.number() : nanos;
      counter = fields.field() == 2 ? fields.number() : counter;
    }
    return new RowId(nanos, counter);
  }

  private static StoreSource source(ProtoReader fields) {
    int kind = 0;
    byte[] details = {};
    while (fields.next()) {
      kind = fields.field() == 1 ? (int) fields.number() : kind;
      details = fields.field() == 2 ? fields.unwrapped().copy() : details;
    }
    return new StoreSource(kind, details);
  }

  private Message activation(ProtoReader fields, long offset) {
    StoreId store = null;
    boolean makeActive = false;
    boolean makeDefault = false;
    while (fields.next()) {
      switch (fields.field()) {
        case 1 -> store = store(fields, offset);
        case 2 -> makeActive = fields.flag();
        case 3 -> makeDefault = fields.flag();
        default -> fields.verifyIfChecksum();
      }
    }
    return new Message.ActivateBlueprint(
        ProtoReader.required(store, "blueprint id"), makeActive, makeDefault);
  }
}
