package dev.millrace.rrd;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.error.Limits;
import dev.millrace.rrd.wire.ApplicationIds;
import dev.millrace.rrd.wire.MessageDecoder;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Reads single messages of a file, for any number of threads. */
final class ChunkLoader {
  final ApplicationIds applications = new ApplicationIds();
  final ByteSource bytes;
  final DamagePolicy onDamage;

  /** False if the chunks are listed from a footer of Rerun's. It is set before they are used. */
  boolean listsExactTypes = true;

  /** Weak, since a reader may have thousands of files open and use one at a time. */
  private final Deque<WeakReference<MessageDecoder>> idleDecoders = new ConcurrentLinkedDeque<>();

  ChunkLoader(ByteSource bytes, DamagePolicy onDamage) {
    this.bytes = bytes;
    this.onDamage = onDamage;
  }

  Message decode(int kind, byte[] protobuf, long offset) {
    WeakReference<MessageDecoder> idle = idleDecoders.pollFirst();
    MessageDecoder decoder = idle == null ? null : idle.get();
    decoder = decoder != null ? decoder : new MessageDecoder(applications);
    Message message = decoder.decode(kind, protobuf, 0, protobuf.length, offset);
    idleDecoders.addFirst(new WeakReference<>(decoder));
    return message;
  }

  byte[] read(long offset, long length) throws IOException {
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
}
