package dev.millrace.rrd;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.error.Limits;
import dev.millrace.rrd.wire.ApplicationIds;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageDecoder;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Reads single messages of a file, for any number of threads. */
final class ChunkLoader {
  final ApplicationIds applications = new ApplicationIds();
  final ByteSource bytes;
  final DamagePolicy onDamage;

  /**
   * False if the chunks are listed from a footer that Rerun wrote, whose types may differ from a
   * chunk's own. Set before any chunk is used.
   */
  boolean listsExactTypes = true;

  /** Whether the chunks are listed from a footer. It is set before they are used. */
  boolean hasFooter;

  /** Null unless all chunks are going to be read. It is set before they are used. */
  @Nullable ChunksAhead ahead;

  /** What one thread needs to load a message. */
  private final class Reader {
    final MessageDecoder decoder = new MessageDecoder(applications);
    byte[] buffer = {};
  }

  /**
   * The references are weak, because a process may have thousands of files open and use one at a
   * time.
   */
  private final Deque<WeakReference<Reader>> idle = new ConcurrentLinkedDeque<>();

  ChunkLoader(ByteSource bytes, DamagePolicy onDamage) {
    this.bytes = bytes;
    this.onDamage = onDamage;
  }

  private Reader takeReader() {
    WeakReference<Reader> last = idle.pollFirst();
    Reader reader = last == null ? null : last.get();
    return reader != null ? reader : new Reader();
  }

  Message decode(int kind, byte[] protobuf, long offset) {
    Reader reader = takeReader();
    Message message = reader.decoder.decode(kind, protobuf, 0, protobuf.length, offset);
    idle.addFirst(new WeakReference<>(reader));
    return message;
  }

  /** Reads and decodes the chunk whose protobuf is at a place. */
  Message load(long offset, long length) throws IOException {
    Reader reader = takeReader();
    reader.buffer = read(offset, length, reader.buffer);
    Message message = reader.decoder.decode(Framing.CHUNK, reader.buffer, 0, (int) length, offset);
    idle.addFirst(new WeakReference<>(reader));
    return message;
  }

  byte[] read(long offset, long length) throws IOException {
    return read(offset, length, new byte[0]);
  }

  /** Reads into the start of the given array, or of a new one if that is too short. */
  byte[] read(long offset, long length, byte[] spare) throws IOException {
    int size = Limits.check("the size of a message", length, Limits.MESSAGE_BYTES);
    if (offset < 0 || offset > bytes.size() - size) {
      throw new EOFException("the file is shorter than its footer says");
    }
    byte[] target = size <= spare.length ? spare : new byte[size];
    for (int done = 0; done < size; ) {
      int count = bytes.read(offset + done, target, done, size - done);
      if (count < 0) {
        throw new EOFException("the file became shorter");
      }
      done += count;
    }
    return target;
  }
}
