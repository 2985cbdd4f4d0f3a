package dev.millrace.hub;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.hub.net.Listener;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.transport.EnvelopeStream;
import dev.millrace.internal.transport.Methods;
import io.grpc.Grpc;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/** A call that is served by a thread of its own, which may wait. */
abstract class ThreadedCall extends Call {
  private final boolean compress;

  /** A reading may meet damage on another thread. */
  private final Set<String> damage = new ConcurrentSkipListSet<>();

  /** Used by the call's own thread alone. */
  private @Nullable Reading reading;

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
    if (reading != null) {
      reading.keepOpen();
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

  /**
   * Opens a recording, which the caller closes; null if it has gone. The call ends if the hub
   * closes it.
   */
  final @Nullable Reading open(StoreId id) {
    Reading opened = hub.recordings().open(id, DamagePolicy.skip(this::noteDamage));
    if (opened != null) {
      opened.revoked().thenAccept(reason -> end(Status.ABORTED.withDescription(reason)));
      reading = opened;
    }
    return opened;
  }

  /** Opens the recording that a user means, or with null the only one. */
  final Reading openNamed(@Nullable String name) {
    while (true) {
      Reading opened = open(Requests.pick(hub.recordings().ids(), name));
      if (opened != null) {
        return opened;
      }
      requireOpen();
    }
  }

  private void noteDamage(InputException problem) {
    if (damage.add(String.valueOf(problem.getMessage()))) {
      hub.log().warnOfClient(problem.getMessage() + "; it is left out of an answer");
    }
  }

  /**
   * Tells the client how many damaged messages were left out, and returns the note that says so, if
   * any was.
   */
  final List<String> reportDamage() {
    trailers.put(Methods.REFUSED, Integer.toString(damage.size()));
    return damage.stream()
        .limit(1)
        .map(problem -> problem + "; its rows are left out unless memory has them")
        .toList();
  }
}
