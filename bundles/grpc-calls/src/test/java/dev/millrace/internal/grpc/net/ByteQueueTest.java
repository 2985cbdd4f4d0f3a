package dev.millrace.internal.grpc.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ByteQueueTest {
  private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
  private final ByteQueue queue = new ByteQueue(allocator);

  @Test
  void bytesLeaveInOrderAndTheirPagesAreFreed() {
    Random random = new Random(1);
    byte[] sent = new byte[200_000];
    random.nextBytes(sent);
    byte[] taken = new byte[sent.length];
    for (int in = 0, out = 0; out < sent.length; ) {
      int count = Math.min(random.nextInt(40_000), sent.length - in);
      queue.add(Unpooled.wrappedBuffer(sent, in, count));
      in += count;
      out += queue.take(taken, out, random.nextInt(30_000));
    }
    assertThat(taken).isEqualTo(sent);
    assertThat(allocator.metric().usedDirectMemory()).isZero();
  }

  @Test
  void aClosedQueueKeepsNothing() {
    queue.add(Unpooled.wrappedBuffer(new byte[100]));
    queue.close();
    queue.add(Unpooled.wrappedBuffer(new byte[100]));
    assertThat(queue.size()).isZero();
    assertThat(allocator.metric().usedDirectMemory()).isZero();
  }
}
