package dev.millrace.rrd;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.rrd.footer.Manifest;
import dev.millrace.rrd.wire.ApplicationIds;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageDecoder;
import dev.millrace.rrd.wire.MessageEncoder;
import dev.millrace.rrd.wire.ProtoReader;
import dev.millrace.rrd.wire.ProtoWriter;
import dev.millrace.rrd.wire.StreamHeader;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** A file seen through its footer: its stores can be queried and exported without loading it. */
public final class RrdFile {
  private final ByteSource bytes;
  private final Deque<MessageDecoder> idleDecoders = new ConcurrentLinkedDeque<>();
  private final ApplicationIds applications = new ApplicationIds();
  private final Map<StoreId, Store> stores = new LinkedHashMap<>();

  private RrdFile(ByteSource bytes) {
    this.bytes = bytes;
  }

  /**
   * Reads a file's footer and its few messages that are not chunks. The stores read from the bytes
   * as they are asked, so the caller closes those when it is done with them.
   *
   * @return empty unless the input is one stream with an intact footer that describes every chunk.
   *     An {@link RrdReader} can still read any other, or say what is wrong with it.
   */
  public static Optional<List<ChunkSource>> stores(ByteSource bytes) throws IOException {
    RrdFile file = new RrdFile(bytes);
    try {
      return file.index() ? Optional.of(List.copyOf(file.stores.values())) : Optional.empty();
    } catch (MalformedDataException | LimitExceededException | EOFException unusable) {
      return Optional.empty();
    }
  }

  private boolean index() throws IOException {
    long trailerAt = bytes.size() - Framing.TRAILER_BYTES;
    if (trailerAt < Framing.HEADER_BYTES
        || !StreamHeader.isReadable(read(0, Framing.HEADER_BYTES), 0)) {
      return false;
    }
    Framing.Trailer trailer = Framing.Trailer.read(read(trailerAt, Framing.TRAILER_BYTES), 0);
    if (trailer == null || trailer.offset() + trailer.length() != trailerAt) {
      return false;
    }
    byte[] footer = read(trailer.offset(), trailer.length());
    if (!trailer.equals(Framing.Trailer.of(trailer.offset(), footer, 0, footer.length))) {
      return false;
    }
    List<Handle> handles = new ArrayList<>();
    Map<ChunkSchema, ChunkSchema> schemas = new HashMap<>();
    for (Manifest manifest : Manifest.readAll(new ProtoReader(footer, 0, footer.length))) {
      Store store = stores.computeIfAbsent(manifest.store(), Store::new);
      for (int row = 0; row < manifest.chunkCount(); row++) {
        ChunkSchema schema = manifest.schema(row);
        if (schema == null) {
          return false;
        }
        Handle handle = new Handle(manifest, row, schemas.computeIfAbsent(schema, same -> same));
        store.chunks.computeIfAbsent(manifest.entity(row), unused -> new ArrayList<>()).add(handle);
        handles.add(handle);
      }
    }
    handles.sort(Comparator.comparingLong(Handle::offset));
    boolean mixed = stores.size() > 1;
    long position = Framing.HEADER_BYTES;
    for (Handle handle : handles) {
      if (!readCommands(position, handle.offset() - Framing.PREFIX_BYTES)
          || (mixed && !isWhereListed(handle))) {
        return false;
      }
      position = handle.offset() + handle.size();
    }
    return readCommands(position, trailer.offset() - Framing.PREFIX_BYTES);
  }

  /**
   * Rerun 0.31 lists each chunk under the last store info before it, even if it is of another
   * store.
   */
  private boolean isWhereListed(Handle handle) throws IOException {
    ProtoWriter id = new ProtoWriter().message(1, MessageEncoder.storeId(handle.manifest.store()));
    return Arrays.equals(read(handle.offset(), id.size()), 0, id.size(), id.array(), 0, id.size());
  }

  /** Reads a gap between listed chunks; false if it holds anything but commands. */
  private boolean readCommands(long from, long to) throws IOException {
    long position = from;
    while (position < to) {
      byte[] prefix = read(position, Framing.PREFIX_BYTES);
      long kind = Bytes.getLong(prefix, 0);
      long length = Bytes.getLong(prefix, 8);
      if (kind != Framing.STORE_INFO && kind != Framing.ACTIVATION) {
        return false;
      }
      Message command = decode((int) kind, position + Framing.PREFIX_BYTES, length);
      Store store = stores.computeIfAbsent(command.store(), Store::new);
      if (command instanceof Message.SetStoreInfo info) {
        store.info = info;
        applications.declare(info.store(), position);
      } else if (command instanceof Message.ActivateBlueprint activation) {
        store.activation = activation;
      }
      position += Framing.PREFIX_BYTES + length;
    }
    return position == to;
  }

  private Message decode(int kind, long offset, long length) throws IOException {
    byte[] protobuf = read(offset, length);
    MessageDecoder idle = idleDecoders.pollFirst();
    MessageDecoder decoder = idle != null ? idle : new MessageDecoder(applications);
    Message message = decoder.decode(kind, protobuf, 0, protobuf.length, offset);
    idleDecoders.addFirst(decoder);
    return message;
  }

  private byte[] read(long offset, long length) throws IOException {
    int size = Limits.check("the size of a message", length, Limits.MESSAGE_BYTES);
    if (offset < 0 || offset > bytes.size() - size) {
      throw new EOFException("the file is shorter than its footer says");
    }
    byte[] target = new byte[size];
    for (int done = 0; done < size; ) {
      int count = bytes.read(offset + done, target, done, size - done);
      if (count < 0) {
        throw new EOFException("the file became shorter");
      }
      done += count;
    }
    return target;
  }

  private final class Handle implements ChunkHandle {
    private final Manifest manifest;
    private final int row;
    private final ChunkSchema schema;

    Handle(Manifest manifest, int row, ChunkSchema schema) {
      this.manifest = manifest;
      this.row = row;
      this.schema = schema;
    }

    long offset() {
      return manifest.offset(row);
    }

    long size() {
      return manifest.size(row);
    }

    @Override
    public ChunkSchema schema() {
      return schema;
    }

    @Override
    public int rowCount() {
      return (int) manifest.rowCount(row);
    }

    @Override
    public @Nullable TimeRange range(String timeline) {
      return manifest.range(row, timeline);
    }

    @Override
    public Chunk load() {
      long start = offset() - Framing.PREFIX_BYTES;
      try {
        Chunk chunk = ((Message.AddChunk) decode(Framing.CHUNK, offset(), size())).chunk();
        if (!chunk.id().equals(manifest.id(row))
            || !schema.timelines().stream()
                .allMatch(timeline -> chunk.times(timeline.name()) != null)) {
          throw new MalformedDataException("it is not the chunk that the footer lists there");
        }
        return Chunks.sortedByRowId(chunk);
      } catch (MillraceException e) {
        throw Framing.damaged(bytes.name(), start, size(), e);
      } catch (IOException e) {
        throw new InputException(bytes.name(), start, 0, InputException.describe(e));
      }
    }
  }

  /** Filled while the file is indexed, and never changed afterwards. */
  private static final class Store implements ChunkSource {
    private final StoreId id;
    final Map<EntityPath, List<ChunkHandle>> chunks = new HashMap<>();
    Message.@Nullable SetStoreInfo info;
    Message.@Nullable ActivateBlueprint activation;

    Store(StoreId id) {
      this.id = id;
    }

    @Override
    public StoreId id() {
      return id;
    }

    @Override
    public Message.@Nullable SetStoreInfo info() {
      return info;
    }

    @Override
    public Message.@Nullable ActivateBlueprint activation() {
      return activation;
    }

    @Override
    public List<EntityPath> entities() {
      return List.copyOf(chunks.keySet());
    }

    @Override
    public List<ChunkHandle> chunks(EntityPath entity) {
      return Collections.unmodifiableList(chunks.getOrDefault(entity, List.of()));
    }
  }
}
