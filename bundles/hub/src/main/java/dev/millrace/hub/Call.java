package dev.millrace.hub;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.api.subscribe.SubscriberException;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.ConversionException;
import dev.millrace.hub.net.Listener;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.ingest.MemoryLimit;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.rrd.EnvelopeEncoder;
import dev.millrace.internal.transport.EnvelopeStream;
import dev.millrace.internal.transport.Methods;
import dev.millrace.query.QueryException;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A client's call, served by a thread of its own that may wait. Whatever goes wrong there ends it
 * with a status other than UNKNOWN, which Rerun's SDK takes for a clean end.
 */
abstract class Call extends ServerCall.Listener<InputStream> {
  private static final int MAX_REQUEST_BYTES = 1 << 20;
  private static final int MAX_NOTES = 2;

  /** How far a sender may be ahead of the network. */
  private static final int UNSENT_BYTES = 512 << 10;

  final HubContext hub;
  final ServerCall<InputStream, InputStream> call;
  final String address;
  final Metadata trailers = new Metadata();
  private final EnvelopeEncoder encoder;
  private byte[] request = {};
  private boolean headersSent;

  // Guarded by this.
  boolean halfClosed;
  @Nullable Status ending;

  Call(HubContext hub, ServerCall<InputStream, InputStream> call) {
    this.hub = hub;
    this.call = call;
    SocketAddress peer = call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR);
    this.address = Listener.describe(peer);
    // Compression pays on a network, and only costs within this machine.
    this.encoder =
        new EnvelopeEncoder(
            !(peer instanceof InetSocketAddress internet
                && internet.getAddress().isLoopbackAddress()));
    call.setOnReadyThreshold(UNSENT_BYTES);
  }

  /** Does the work. Returning ends the call with OK. */
  abstract void serve() throws InterruptedException;

  /** What the hub's status says of it; null for a short call. */
  HubStatus.@Nullable Client status() {
    return null;
  }

  final void run() {
    Status status = Status.OK;
    try {
      call.request(1);
      serve();
    } catch (InterruptedException | RuntimeException | Error e) {
      status = explain(e);
    }
    // gRPC has its own, better reason for a call that it has cancelled, which this could overtake.
    if (!call.isCancelled()) {
      call.close(status, trailers);
    }
  }

  private Status explain(Throwable problem) {
    String message = Methods.brief(String.valueOf(problem.getMessage()));
    if (problem instanceof StatusRuntimeException known
        && known.getStatus().getCode() != Status.Code.UNKNOWN) {
      return known.getStatus();
    } else if (problem instanceof IngestClosedException
        || problem instanceof InterruptedException) {
      return Calls.STOPPING;
    } else if (problem instanceof QueryException
        || problem instanceof MalformedDataException
        || problem instanceof SubscriberException
        || problem instanceof ConversionException
        || problem instanceof LimitExceededException) {
      return Status.INVALID_ARGUMENT.withDescription(message);
    } else if (problem instanceof InputException) {
      return Status.DATA_LOSS.withDescription(message);
    }
    boolean full = problem instanceof StoreFullException || problem instanceof OutOfMemoryError;
    String cause =
        full
            ? "the hub is out of memory"
            : Methods.brief(
                String.valueOf(problem.getCause() != null ? problem.getCause() : problem));
    hub.log().warnOfClient(address + ": its call failed: " + cause);
    return (full ? Status.RESOURCE_EXHAUSTED : Status.INTERNAL).withDescription(cause);
  }

  /** Makes the call's thread give up at its next wait. */
  final synchronized void end(Status why) {
    ending = ending != null ? ending : why;
    notifyAll();
  }

  final synchronized void requireOpen() {
    if (ending != null) {
      throw ending.asRuntimeException();
    }
  }

  @Override
  public void onMessage(InputStream message) {
    try {
      byte[] bytes = message.readNBytes(MAX_REQUEST_BYTES);
      synchronized (this) {
        request = bytes;
      }
    } catch (IOException | RuntimeException e) {
      end(Status.INVALID_ARGUMENT.withDescription("the request cannot be read"));
    }
  }

  @Override
  public final synchronized void onHalfClose() {
    halfClosed = true;
    notifyAll();
  }

  @Override
  public final void onCancel() {
    end(Status.CANCELLED);
  }

  @Override
  public final synchronized void onReady() {
    notifyAll();
  }

  /** Waits for the one message of a call that streams none. */
  final synchronized byte[] request() throws InterruptedException {
    while (!halfClosed) {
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

  final void sendHeaders() {
    if (!headersSent) {
      headersSent = true;
      call.sendHeaders(new Metadata());
    }
  }

  final void reply(byte[] message) {
    sendHeaders();
    call.sendMessage(new ByteArrayInputStream(message));
  }

  final void send(Message message) throws InterruptedException {
    sendHeaders();
    awaitReady();
    if (!(call instanceof LocalCall local && local.takeAsItIs(message))) {
      send(encoder.encode(message));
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

  /** Trailers have room for only a few. */
  final void notes(List<String> sentences) {
    sentences.stream().limit(MAX_NOTES).forEach(this::note);
    if (sentences.size() > MAX_NOTES) {
      note("there are " + (sentences.size() - MAX_NOTES) + " more such notes");
    }
  }

  final void note(String sentence) {
    trailers.put(Methods.NOTE, Methods.brief(sentence).getBytes(UTF_8));
  }
}
