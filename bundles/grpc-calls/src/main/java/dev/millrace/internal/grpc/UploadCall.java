package dev.millrace.internal.grpc;

import dev.millrace.internal.grpc.net.Connection;
import dev.millrace.internal.grpc.net.Inflow;
import io.grpc.Status;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A call that receives large messages one by one, on its own thread. A message that cannot be
 * accepted ends the call, since this kind of client sees the error and can try again.
 */
public abstract class UploadCall extends ThreadedCall {
  private final Semaphore wakes = new Semaphore(0);
  private final Inflow inflow;

  protected UploadCall(CallStart start) {
    super(start);
    client.showAs("upload");
    this.inflow = Connection.inflowOf(call, wakes::release);
  }

  protected abstract void upload() throws InterruptedException;

  @Override
  protected final void serve() throws InterruptedException {
    try (inflow) {
      upload();
    }
  }

  @Override
  protected final synchronized void onInputEnded() {
    super.onInputEnded();
    inflow.seal();
    wakes.release();
  }

  /** The next message; null once the client has ended the call. */
  protected final byte @Nullable [] receive() {
    inflow.release();
    while (true) {
      wakes.drainPermits();
      Inflow.Arrival next = inflow.poll();
      boolean drained = inflow.isDrained();
      requireOpen();
      if (next instanceof Inflow.Whole whole) {
        client.countMessages(1);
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
}
