package dev.millrace.hub;

import dev.millrace.chunk.text.Sizes;
import dev.millrace.hub.net.Connection;
import dev.millrace.hub.net.Listener;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.transport.Methods;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A call that takes large messages one by one: the next is asked for when this one is taken. */
abstract class UploadCall extends Call {
  private final @Nullable Connection connection;

  // Guarded by this.
  private byte @Nullable [] arrived;
  private long held;
  private long messages;
  private boolean finished;

  UploadCall(
      HubContext hub, ServerCall<InputStream, InputStream> call, @Nullable Connection connection) {
    super(hub, call);
    this.connection = connection;
  }

  abstract void upload() throws InterruptedException;

  @Override
  final void serve() throws InterruptedException {
    try {
      upload();
    } finally {
      synchronized (this) {
        finished = true;
        hold(0);
      }
    }
  }

  private synchronized void hold(long bytes) {
    if (connection != null) {
      connection.hold(bytes - held);
    }
    held = bytes;
  }

  @Override
  public final synchronized void onMessage(InputStream message) {
    try {
      if (message.available() > hub.memory().message()) {
        end(
            Status.RESOURCE_EXHAUSTED.withDescription(
                "a batch of "
                    + Sizes.text(message.available())
                    + " is more than an eighth of --memory-limit; send smaller ones, as pyarrow does with max_chunksize"));
      } else if (!finished) {
        arrived = Methods.read(message);
        hold(arrived.length >= Listener.LARGE_MESSAGE_BYTES ? arrived.length : 0);
        notifyAll();
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      end(Status.INVALID_ARGUMENT.withDescription("a message cannot be read"));
    }
  }

  /** The next message; null once the client has ended the call. */
  final byte @Nullable [] receive() {
    byte[] message;
    synchronized (this) {
      try {
        for (requireOpen(); arrived == null && !halfClosed; requireOpen()) {
          wait();
        }
      } catch (InterruptedException e) {
        throw Calls.STOPPING.asRuntimeException();
      }
      message = arrived;
      arrived = null;
      messages += message == null ? 0 : 1;
      hold(0);
    }
    call.request(1);
    return message;
  }

  @Override
  final synchronized HubStatus.Client status() {
    return new HubStatus.Client(address, "upload", messages, 0, 0);
  }
}
