package dev.millrace.rrd;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Rebatcher;
import dev.millrace.rrd.footer.ManifestBuilder;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageEncoder;
import dev.millrace.rrd.wire.ProtoWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Writes an .rrd stream that Rerun 0.31 and later read, with a full footer. For one thread. It
 * neither buffers nor closes its output.
 */
public final class RrdWriter {
  private final OutputStream out;
  private final Map<StoreId, ManifestBuilder> manifests = new LinkedHashMap<>();
  private long offset;
  private long chunkCount;

  public RrdWriter(OutputStream out) throws IOException {
    this.out = out;
    write(Framing.header(), Framing.HEADER_BYTES);
  }

  /** Writes one message as it is. A store that has had no info yet is given one first. */
  public void write(Message message) throws IOException {
    if (!manifests.containsKey(message.store())) {
      manifests.put(message.store(), new ManifestBuilder(message.store()));
      if (!(message instanceof Message.SetStoreInfo)) {
        write(Message.SetStoreInfo.of(message.store()));
      }
    }
    MessageEncoder.Encoded encoded = MessageEncoder.encode(message);
    long at = frame(encoded.kind(), encoded.protobuf());
    if (message instanceof Message.AddChunk add) {
      chunkCount++;
      requireNonNull(manifests.get(add.store()))
          .add(add.chunk(), at, encoded.protobuf().size(), encoded.streamBytes());
    }
  }

  /**
   * Writes whole stores, rebatched: the blueprints first, so that a viewer has its layout before
   * the data, and in each store the static data first.
   */
  public void writeAll(List<? extends ChunkSource> stores, ChunkLimits limits) throws IOException {
    List<ChunkSource> ordered = new ArrayList<>(stores);
    ordered.sort(Comparator.comparing(store -> !store.id().isBlueprint()));
    try {
      for (ChunkSource store : ordered) {
        writeStore(store, limits);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private void writeStore(ChunkSource store, ChunkLimits limits) throws IOException {
    write(Objects.requireNonNullElseGet(store.info(), () -> Message.SetStoreInfo.of(store.id())));
    Rebatcher rebatcher =
        new Rebatcher(limits, chunk -> writeUnchecked(new Message.AddChunk(store.id(), chunk)));
    List<EntityPath> entities = store.entities().stream().sorted().toList();
    for (boolean wantStatic : List.of(true, false)) {
      for (EntityPath entity : entities) {
        Map<ChunkSchema, List<ChunkHandle>> bySchema = new LinkedHashMap<>();
        for (ChunkHandle chunk : store.chunks(entity)) {
          if (chunk.schema().isStatic() == wantStatic) {
            bySchema.computeIfAbsent(chunk.schema(), unused -> new ArrayList<>()).add(chunk);
          }
        }
        bySchema.values().forEach(chunks -> chunks.forEach(chunk -> rebatcher.add(chunk.load())));
      }
    }
    rebatcher.flush();
    Message activation = store.activation();
    if (activation != null) {
      write(activation);
    }
  }

  private void writeUnchecked(Message message) {
    try {
      write(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes the footer and flushes. Nothing may be written afterwards. */
  public void finish() throws IOException {
    ProtoWriter footer = new ProtoWriter();
    for (ManifestBuilder manifest : manifests.values()) {
      footer.message(1, manifest.build());
    }
    long at = frame(Framing.END, footer);
    write(
        Framing.Trailer.of(at, footer.array(), 0, footer.size()).toBytes(), Framing.TRAILER_BYTES);
    out.flush();
  }

  public long bytesWritten() {
    return offset;
  }

  public long chunksWritten() {
    return chunkCount;
  }

  /** Returns the offset of the protobuf. */
  private long frame(int kind, ProtoWriter protobuf) throws IOException {
    write(Framing.prefix(kind, protobuf.size()), Framing.PREFIX_BYTES);
    write(protobuf.array(), protobuf.size());
    return offset - protobuf.size();
  }

  private void write(byte[] bytes, int length) throws IOException {
    out.write(bytes, 0, length);
    offset += length;
  }
}
