package dev.millrace.rrd;

import dev.millrace.api.store.Message;
import dev.millrace.rrd.wire.MessageEncoder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Consumer;

/**
 * Writes messages through an {@link RrdWriter} in their order, while the common fork-join pool
 * encodes and compresses them. Call it from one thread, and call {@link #finish} at the end.
 */
public final class ParallelWriter implements Consumer<Message> {
  private static final long GROUP_BYTES = 512 << 10;
  private static final int MAX_GROUPS = 2 * Math.min(8, Runtime.getRuntime().availableProcessors());

  private record Group(
      List<Message> messages, long bytes, ForkJoinTask<List<MessageEncoder.Encoded>> encoded) {}

  private final RrdWriter writer;
  private final Deque<Group> groups = new ArrayDeque<>();
  private final Queue<MessageEncoder> idleEncoders = new ConcurrentLinkedQueue<>();
  private List<Message> open = new ArrayList<>();
  private long openBytes;
  private long queuedBytes;

  public ParallelWriter(RrdWriter writer) {
    this.writer = writer;
  }

  /**
   * Queues a message, and writes those that are ready.
   *
   * @throws UncheckedIOException if this message or an earlier one cannot be written
   */
  @Override
  public void accept(Message message) {
    open.add(message);
    openBytes += 1024 + (message instanceof Message.AddChunk add ? add.chunk().bytes() : 0);
    if (openBytes >= GROUP_BYTES) {
      handOut();
      drainTo(MAX_GROUPS * GROUP_BYTES);
    }
  }

  private void handOut() {
    List<Message> messages = open;
    groups.add(new Group(messages, openBytes, ForkJoinTask.adapt(() -> encode(messages)).fork()));
    queuedBytes += openBytes;
    open = new ArrayList<>();
    openBytes = 0;
  }

  private List<MessageEncoder.Encoded> encode(List<Message> messages) {
    MessageEncoder encoder = Objects.requireNonNullElseGet(idleEncoders.poll(), writer::newEncoder);
    List<MessageEncoder.Encoded> copies = new ArrayList<>(messages.size());
    for (Message message : messages) {
      MessageEncoder.Encoded one = encoder.encode(message);
      copies.add(
          new MessageEncoder.Encoded(
              one.kind(),
              Arrays.copyOfRange(one.array(), one.at(), one.at() + one.length()),
              0,
              one.length(),
              one.streamBytes()));
    }
    idleEncoders.add(encoder);
    return copies;
  }

  private void drainTo(long maxBytes) {
    while (!groups.isEmpty() && (queuedBytes > maxBytes || groups.element().encoded.isDone())) {
      // Instead of waiting, encode the newest group here, if no other thread has begun it.
      if (!groups.element().encoded.isDone() && groups.getLast().encoded.tryUnfork()) {
        groups.getLast().encoded.quietlyInvoke();
      }
      Group group = groups.remove();
      queuedBytes -= group.bytes;
      List<MessageEncoder.Encoded> encoded = group.encoded.join();
      try {
        for (int i = 0; i < encoded.size(); i++) {
          writer.write(group.messages.get(i), encoded.get(i));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Writes the queued messages and the footer, and flushes the output. */
  public void finish() throws IOException {
    handOut();
    drainTo(-1);
    writer.finish();
  }
}
