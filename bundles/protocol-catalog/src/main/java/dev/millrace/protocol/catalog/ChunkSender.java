package dev.millrace.protocol.catalog;

import com.google.protobuf.CodedOutputStream;
import dev.millrace.api.read.ChunkKey;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.hub.Catalog.Refusal;
import dev.millrace.internal.read.FileChunk;
import dev.millrace.internal.rrd.CatalogMessages;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends the chunks that a client has asked for by key. Chunks in .rrd files are sent without
 * decoding them, and small chunks share one gRPC message.
 */
final class ChunkSender {
  private static final int SMALL_BYTES = 128 << 10;

  private final Catalog.Call call;
  private final CatalogMessages.Chunks encoder;
  private final ByteArrayOutputStream small = new ByteArrayOutputStream();
  private final CodedOutputStream gathering = CodedOutputStream.newInstance(small);
  private byte[] stored = {};
  private @Nullable ChunkKey gone;

  ChunkSender(Catalog.Call call) {
    this.call = call;
    this.encoder = new CatalogMessages.Chunks(!call.isLocal());
  }

  void send(Reading reading, EntityPath entity, Set<Keys.Key> keys) throws InterruptedException {
    Map<ChunkKey, ChunkHandle> current = reading.keyedChunks(entity);
    for (Keys.Key key : keys) {
      ChunkHandle handle = SmallChunks.find(key.chunk(), current);
      if (handle instanceof FileChunk inFile && inFile.isCurrent()) {
        int size = Math.toIntExact(inFile.bytes());
        if (size > stored.length) {
          reading.reserve(size - stored.length);
          stored = new byte[size];
        }
        inFile.readMessage(stored);
        send(stored, 0, size);
      } else if (handle instanceof SmallChunks run) {
        List<Chunk> chunks = run.loadAll();
        for (int i = 0; i < chunks.size(); i++) {
          send(reading, i == 0 ? chunks.get(i).withId(key.chunk().id()) : chunks.get(i));
        }
      } else {
        // Compaction may have joined the rows into other chunks since the key was given out.
        Chunk chunk = handle != null ? handle.load() : reading.load(key.chunk());
        if (chunk != null) {
          send(reading, chunk);
        } else if (!key.isStatic()) {
          gone = key.chunk();
        }
      }
      reading.keepOpen();
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // the encoder wraps a whole array
  private void send(Reading reading, Chunk chunk) throws InterruptedException {
    ByteBuffer message = encoder.encode(reading.id(), chunk);
    send(message.array(), message.position(), message.remaining());
  }

  private void send(byte[] message, int at, int length) throws InterruptedException {
    if (length >= SMALL_BYTES) {
      call.send(1, message, at, length);
      return;
    }
    try {
      gathering.writeByteArray(1, message, at, length);
      gathering.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (small.size() >= SMALL_BYTES) {
      flush();
    }
  }

  private void flush() throws InterruptedException {
    if (small.size() > 0) {
      call.send(0, small.toByteArray(), 0, small.size());
      small.reset();
    }
  }

  void finish() throws InterruptedException {
    flush();
    if (gone != null) {
      throw new Refusal(
          Refusal.NOT_FOUND,
          "rows of "
              + gone.entity()
              + " in "
              + gone.store()
              + " are no longer there; they were dropped, or deleted to make room");
    }
  }
}
