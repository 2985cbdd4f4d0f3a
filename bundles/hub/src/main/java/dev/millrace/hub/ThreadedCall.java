package dev.millrace.hub;

import dev.millrace.api.store.Message;
import dev.millrace.hub.net.Listener;
import dev.millrace.internal.ingest.MemoryLimit;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.transport.EnvelopeStream;
import io.grpc.Grpc;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;

/** A call that is served by a thread of its own, which may wait. */
abstract class ThreadedCall extends Call {
  private final boolean compress;

  /** Guarded by this. */
  private byte[] request = {};

  ThreadedCall(HubContext hub, ServerCall<InputStream, InputStream> call) {
    super(hub, call);
    // Compression pays on a network, and only costs within this machine.
    this.compress =
        !(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR)
                instanceof InetSocketAddress internet
            && internet.getAddress().isLoopbackAddress());
    call.setOnReadyThreshold(hub.limits().unsentBytes());
  }

  /** Does the work. Returning ends the call with OK. */
  abstract void serve() throws InterruptedException;

  @Override
  final void start(Calls calls) {
    calls.ownThreads.execute(this::run);
  }

  private void run() {
    Throwable problem = null;
    try {
      call.request(1);
      serve();
    } catch (InterruptedException | RuntimeException | Error e) {
      problem = e;
    }
    close(problem);
  }

  @Override
  synchronized void onInputEnded() {
    notifyAll();
  }

  @Override
  public final void onMessage(InputStream message) {
    try {
      byte[] bytes = message.readNBytes(Listener.MAX_REQUEST_BYTES);
      synchronized (this) {
        request = bytes;
      }
    } catch (IOException | RuntimeException e) {
      end(Status.INVALID_ARGUMENT.withDescription("the request cannot be read"));
    }
  }

  @Override
  public final synchronized void onReady() {
    notifyAll();
  }

  /** Waits for the one message of a call that streams none. */
  final synchronized byte[] request() throws InterruptedException {
    while (!isHalfClosed()) {
      requireOpen();
      wait();
    }
    requireOpen();
    return request;
  }

  /** Waits until the client has taken what was sent before. */
  final synchronized void awaitReady() throws InterruptedException {
    for (requireOpen(); !call.isReady(); requireOpen()) {
      wait();
    }
  }

  final void send(Message message) throws InterruptedException {
    sendHeaders();
    awaitReady();
    if (call instanceof LocalCall local) {
      local.send(message, compress);
    } else {
      hub.encoders()
          .encode(message, compress, envelope -> call.sendMessage(new EnvelopeStream(envelope)));
    }
  }

  final void send(Envelope message) throws InterruptedException {
    sendHeaders();
    awaitReady();
    call.sendMessage(new EnvelopeStream(message));
  }

  /** Takes a snapshot. The call ends if that comes to keep too much memory alive. */
  final MemoryLimit.Pin pin(String work) throws InterruptedException {
    return hub.gate()
        .await()
        .memory()
        .pin(
            () ->
                end(
                    Status.ABORTED.withDescription(
                        "the "
                            + work
                            + " fell too far behind the data that keeps arriving in memory; select less, or raise --memory-limit")));
  }
}
