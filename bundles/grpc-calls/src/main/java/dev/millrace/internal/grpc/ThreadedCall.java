package dev.millrace.internal.grpc;

import dev.millrace.api.store.Message;
import dev.millrace.internal.grpc.net.Listener;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.transport.EnvelopeStream;
import io.grpc.Grpc;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.concurrent.Executor;

/** A call that is served by a thread of its own, which may wait. */
public abstract class ThreadedCall extends Call {
  protected final boolean compress;

  private final Executor thread;
  private final Encoders encoders;

  /** Guarded by this. */
  private byte[] request = {};

  protected ThreadedCall(CallStart start) {
    super(start);
    this.thread = start.ownThreads();
    this.encoders = start.encoders();
    // Compression pays on a network, and only costs within this machine.
    this.compress =
        !(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR)
                instanceof InetSocketAddress internet
            && internet.getAddress().isLoopbackAddress());
    call.setOnReadyThreshold(clients.limits().unsentBytes());
  }

  /** Does the work. Returning ends the call with OK. */
  protected abstract void serve() throws InterruptedException;

  @Override
  public final void start() {
    thread.execute(this::run);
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
  protected synchronized void onInputEnded() {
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

  /** Waits for the request of a call whose client sends a single message. */
  protected final synchronized byte[] request() throws InterruptedException {
    while (!isHalfClosed()) {
      requireOpen();
      wait();
    }
    requireOpen();
    return request;
  }

  /** Called whenever the client has read enough for more to be sent. */
  protected void progressed() {}

  /** Waits until the client has read enough for more to be sent. */
  protected final synchronized void awaitReady() throws InterruptedException {
    for (requireOpen(); !call.isReady(); requireOpen()) {
      wait();
    }
    progressed();
  }

  protected final void send(Message message) throws InterruptedException {
    sendHeaders();
    awaitReady();
    encoders.encode(message, compress, envelope -> call.sendMessage(new EnvelopeStream(envelope)));
  }

  protected final void send(Envelope message) throws InterruptedException {
    sendHeaders();
    awaitReady();
    call.sendMessage(new EnvelopeStream(message));
  }
}
