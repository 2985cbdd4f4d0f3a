package dev.millrace.hub;

import dev.millrace.hub.net.Connection;
import dev.millrace.hub.net.Inflow;
import dev.millrace.internal.hub.HubStatus;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.io.InputStream;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A call whose thread takes large messages one by one. Its client gets an error, and can try again,
 * so a message that cannot be taken ends the call.
 */
abstract class UploadCall extends ThreadedCall {
  private final Semaphore wakes = new Semaphore(0);
  private final Inflow inflow;
  private final AtomicLong messages = new AtomicLong();

  UploadCall(HubContext hub, ServerCall<InputStream, InputStream> call) {
    super(hub, call);
    this.inflow = Connection.inflowOf(call, wakes::release);
  }

  abstract void upload() throws InterruptedException;

  @Override
  final void serve() throws InterruptedException {
    try (inflow) {
      upload();
    }
  }

  @Override
  final synchronized void onInputEnded() {
    super.onInputEnded();
    inflow.seal();
    wakes.release();
  }

  /** The next message; null once the client has ended the call. */
  final byte @Nullable [] receive() {
    inflow.release();
    while (true) {
      wakes.drainPermits();
      Inflow.Arrival next = inflow.poll();
      boolean drained = inflow.isDrained();
      requireOpen();
      if (next instanceof Inflow.Whole whole) {
        messages.incrementAndGet();
        inflow.credit();
        return whole.bytes();
      } else if (next instanceof Inflow.Refused refused) {
        throw Status.RESOURCE_EXHAUSTED
            .withDescription(
                "a batch is refused: "
                    + refused.cause()
                    + ". pyarrow sends smaller batches with max_chunksize")
            .asRuntimeException();
      } else if (drained) {
        return null;
      }
      wakes.acquireUninterruptibly();
    }
  }

  @Override
  final HubStatus.Client status() {
    return new HubStatus.Client(address, "upload", messages.get(), 0, 0);
  }
}
