package dev.millrace.rrd;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.internal.read.ListedStore;
import dev.millrace.internal.rrd.Frames;
import dev.millrace.rrd.footer.FooterChunkList;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageEncoder;
import dev.millrace.rrd.wire.ProtoReader;
import dev.millrace.rrd.wire.ProtoWriter;
import dev.millrace.rrd.wire.StreamHeader;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Gives access to the stores of an .rrd file without loading the file. A store is a recording or a
 * blueprint. The file's footer is an index of its chunks, and each chunk is read when a query or
 * export needs it. Any number of threads may read the stores.
 */
public final class RrdFile {
  private final ByteSource bytes;
  private final ChunkLoader file;
  private final Map<ChunkSchema, ChunkSchema> schemas = new HashMap<>();

  private final Map<StoreId, ListedStore> stores = new LinkedHashMap<>();

  /**
   * Whether Millrace wrote the file. If so, the footer lists each chunk under the right store, and
   * marks the columns that have several types.
   */
  private boolean own;

  private final List<ListedChunk> handles = new ArrayList<>();
  private long commands;

  private RrdFile(ByteSource bytes, DamagePolicy onDamage) {
    this.file = new ChunkLoader(bytes, onDamage);
    this.bytes = bytes;
  }

  /**
   * Lists a file's stores from its footer. This also reads the file's few messages that are not
   * chunks. The stores read from the source later, so the caller keeps it open while using them,
   * and then closes it.
   *
   * @return empty unless the file is a single stream with an intact footer that describes every
   *     chunk. For any other file, use {@link #scan} or an {@link RrdReader}.
   */
  public static Optional<List<ChunkSource>> stores(ByteSource bytes) throws IOException {
    return stores(bytes, DamagePolicy.STOP);
  }

  /**
   * Like {@link #stores(ByteSource)}. If the policy skips damage, a damaged chunk loads with no
   * rows instead of throwing.
   */
  public static Optional<List<ChunkSource>> stores(ByteSource bytes, DamagePolicy onDamage)
      throws IOException {
    return indexed(bytes, onDamage).map(file -> List.copyOf(file.stores.values()));
  }

  /** A file's stores, and the total number of its messages. */
  public record Contents(List<ChunkSource> stores, long messages) {}

  /**
   * Like {@link #stores(ByteSource, DamagePolicy)}, for a caller that will read every chunk. Other
   * threads then load the chunks before the caller asks for them.
   */
  public static Optional<Contents> contents(ByteSource bytes, DamagePolicy onDamage)
      throws IOException {
    return indexed(bytes, onDamage)
        .map(
            found -> {
              found.file.ahead = new ChunksAhead(found.handles);
              return new Contents(
                  List.copyOf(found.stores.values()), found.handles.size() + found.commands);
            });
  }

  private static Optional<RrdFile> indexed(ByteSource bytes, DamagePolicy onDamage)
      throws IOException {
    RrdFile file = new RrdFile(bytes, onDamage);
    try {
      return file.index() ? Optional.of(file) : Optional.empty();
    } catch (MalformedDataException | LimitExceededException | EOFException unusable) {
      return Optional.empty();
    }
  }

  /**
   * Lists a file's stores from its footer if it has a usable one, and otherwise with a {@link
   * #scan}.
   */
  public static List<ChunkSource> list(
      ByteSource bytes, DamagePolicy onDamage, Consumer<InputException> warnings)
      throws IOException {
    return stores(bytes, onDamage).orElseGet(() -> scan(bytes, onDamage, warnings).stores());
  }

  /**
   * Returns the size of a file's footer, or {@code Long.MAX_VALUE} if it has none. Use this to
   * judge the cost of reading the footer.
   */
  public static long footerBytes(ByteSource bytes) throws IOException {
    long at = bytes.size() - Framing.TRAILER_BYTES;
    Framing.Trailer trailer =
        at < Framing.HEADER_BYTES
            ? null
            : Framing.Trailer.read(
                new ChunkLoader(bytes, DamagePolicy.STOP).read(at, Framing.TRAILER_BYTES), 0);
    return trailer == null || trailer.length() < 0 ? Long.MAX_VALUE : trailer.length();
  }

  /**
   * Returns the ids of the stores in a file's footer, without the work of listing their chunks. The
   * list is empty if the file has no readable footer.
   */
  public static List<StoreId> storesInFooter(ByteSource bytes) throws IOException {
    long size = footerBytes(bytes);
    if (size > Math.min(bytes.size() - Framing.TRAILER_BYTES, Limits.MESSAGE_BYTES)) {
      return List.of();
    }
    byte[] footer =
        new ChunkLoader(bytes, DamagePolicy.STOP)
            .read(bytes.size() - Framing.TRAILER_BYTES - size, size);
    try {
      return FooterChunkList.storesOf(new ProtoReader(footer, 0, footer.length));
    } catch (MalformedDataException damaged) {
      return List.of();
    }
  }

  /**
   * The result of a {@link #scan}.
   *
   * @param soundBytes the offset at which the file's last undamaged message ends
   */
  public record Scan(List<ChunkSource> stores, long soundBytes) {}

  /**
   * Lists the stores of a file that has no usable footer. It reads the whole file once, and keeps
   * only the position and description of each chunk.
   */
  public static Scan scan(
      ByteSource bytes, DamagePolicy onDamage, Consumer<InputException> warnings) {
    RrdFile index = new RrdFile(bytes, onDamage);
    long sound =
        Frames.scan(
            bytes,
            onDamage,
            warnings,
            (message, start, end) ->
                index.take(
                    message, start + Framing.PREFIX_BYTES, end - start - Framing.PREFIX_BYTES));
    return new Scan(List.copyOf(index.stores.values()), sound);
  }

  private void take(Message message, long at, long length) {
    ListedStore store = stores.computeIfAbsent(message.store(), ListedStore::new);
    if (message instanceof Message.SetStoreInfo info) {
      store.info = info;
      file.applications.declare(info.store(), at);
    } else if (message instanceof Message.ActivateBlueprint activation) {
      store.activation = activation;
    } else if (message instanceof Message.AddChunk add && add.chunk().rowCount() > 0) {
      Chunk chunk = add.chunk();
      store.add(
          chunk.entity(),
          List.of(
              new ListedChunk(
                  file,
                  chunk.entity(),
                  chunk.id(),
                  shared(chunk.schema()),
                  chunk.rowCount(),
                  timeline -> requireNonNull(chunk.times(timeline)).range(),
                  at,
                  length,
                  chunk.heapBytes())));
    }
  }

  private ChunkSchema shared(ChunkSchema schema) {
    return schemas.computeIfAbsent(schema, same -> same);
  }

  private boolean index() throws IOException {
    long trailerAt = bytes.size() - Framing.TRAILER_BYTES;
    StreamHeader header =
        trailerAt < Framing.HEADER_BYTES
            ? null
            : StreamHeader.read(file.read(0, Framing.HEADER_BYTES), 0);
    if (header == null || header.isTooOld()) {
      return false;
    }
    Framing.Trailer trailer = Framing.Trailer.read(file.read(trailerAt, Framing.TRAILER_BYTES), 0);
    if (trailer == null || trailer.offset() + trailer.length() != trailerAt) {
      return false;
    }
    byte[] footer = file.read(trailer.offset(), trailer.length());
    if (!trailer.equals(Framing.Trailer.of(trailer.offset(), footer, 0, footer.length))) {
      return false;
    }

    Map<ListedChunk, StoreId> owners = new HashMap<>();
    for (FooterChunkList manifest :
        FooterChunkList.readAll(new ProtoReader(footer, 0, footer.length))) {
      ListedStore store = stores.computeIfAbsent(manifest.store(), ListedStore::new);
      for (int row = 0; row < manifest.chunkCount(); row++) {
        ChunkSchema schema = manifest.schema(row);
        if (schema == null) {
          return false;
        }
        int listed = row;
        ListedChunk handle =
            new ListedChunk(
                file,
                manifest.entity(row),
                manifest.id(row),
                shared(schema),
                (int) manifest.rowCount(row),
                timeline -> requireNonNull(manifest.range(listed, timeline)),
                manifest.offset(row),
                manifest.size(row),
                manifest.unpackedSize(row));
        store.add(handle.entity, List.of(handle));
        owners.put(handle, store.id());

        handles.add(handle);
      }
    }
    handles.sort(Comparator.comparingLong(handle -> handle.offset));
    boolean mixed = stores.size() > 1;
    long position = Framing.HEADER_BYTES;
    for (ListedChunk handle : handles) {
      if (!readCommands(header, position, handle.offset - Framing.PREFIX_BYTES)
          || (mixed && !own && !belongsTo(handle, requireNonNull(owners.get(handle))))) {
        return false;
      }
      position = handle.offset + handle.size;
    }
    file.listsExactTypes = own;
    file.hasFooter = true;
    return readCommands(header, position, trailer.offset() - Framing.PREFIX_BYTES);
  }

  /**
   * Checks that a chunk is really of this store. Rerun 0.31 lists each chunk under the last store
   * info before it, even if the chunk belongs to another store.
   */
  private boolean belongsTo(ListedChunk handle, StoreId store) throws IOException {
    ProtoWriter id = new ProtoWriter().message(1, MessageEncoder.storeId(store));
    return Arrays.equals(
        file.read(handle.offset, id.size()), 0, id.size(), id.array(), 0, id.size());
  }

  /**
   * Reads the messages between two listed chunks. Returns false if any is not a store info or a
   * blueprint's activation.
   */
  private boolean readCommands(StreamHeader header, long from, long to) throws IOException {
    long position = from;
    while (position < to) {
      byte[] prefix = file.read(position, Framing.PREFIX_BYTES);
      long kind = Bytes.getLong(prefix, 0);
      long length = Bytes.getLong(prefix, 8);
      if (kind != Framing.STORE_INFO && kind != Framing.ACTIVATION) {
        return false;
      }
      long at = position + Framing.PREFIX_BYTES;
      byte[] protobuf = file.read(at, length);
      Message command = file.decode((int) kind, protobuf, at);
      ProtoReader fields = new ProtoReader(protobuf, 0, protobuf.length);
      own |= fields.isRewritten() || fields.hasChecksum();
      take(own ? command : header.stamp(command), at, length);

      position += Framing.PREFIX_BYTES + length;
      commands++;
    }
    return position == to;
  }
}
