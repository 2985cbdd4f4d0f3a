package dev.millrace.internal.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.read.ReadingException;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.api.subscribe.SubscriberException;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.ConversionException;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.HubFullException;
import dev.millrace.internal.transport.Methods;
import dev.millrace.query.QueryException;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of one gRPC call. A failed call never ends with the status UNKNOWN, because
 * Rerun's SDK takes that for a clean end.
 */
public abstract class Call extends ServerCall.Listener<InputStream> {
  public static final Status STOPPING = Status.UNAVAILABLE.withDescription("the hub is stopping");
  private static final int MAX_NOTES = 2;

  protected final Access.Pass pass;
  protected final Clients clients;
  protected final Clients.Client client;
  protected final ServerCall<InputStream, InputStream> call;

  protected final Metadata trailers = new Metadata();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private final AtomicReference<@Nullable Status> ending = new AtomicReference<>();
  private volatile boolean halfClosed;
  private boolean headersSent;

  protected Call(CallStart start) {
    this.pass = start.pass();
    this.clients = start.clients();
    this.client = start.client();
    this.call = start.call();
  }

  /** Begins the work, which must end in {@link #close}. This must not wait. */
  public abstract void start();

  /** Called on any thread when the client has finished sending, or when the call has to end. */
  protected abstract void onInputEnded();

  /**
   * Whether the client has been silent for this long, which suggests that none of its data is still
   * in transit.
   */
  public boolean isQuiet(long nanos) {
    return true;
  }

  /** Answers the client: with OK, or with the status that explains the problem. */
  protected final void close(@Nullable Throwable problem) {
    try {
      Status status = problem == null ? Status.OK : explain(problem);
      // gRPC has its own, better reason for a call that it has cancelled, which this could
      // overtake.
      if (!call.isCancelled()) {
        call.close(status, trailers);
      }
    } catch (RejectedExecutionException stopped) {
      // The hub has closed all its sockets, so there is no client left to tell.
    } finally {
      closed.complete(null);
    }
  }

  public final CompletionStage<Void> whenClosed() {
    return closed;
  }

  private Status explain(Throwable problem) {
    String message = Methods.brief(String.valueOf(problem.getMessage()));
    if (problem instanceof StatusRuntimeException known
        && known.getStatus().getCode() != Status.Code.UNKNOWN) {
      return known.getStatus();
    } else if (problem instanceof Access.Denial denial) {
      return statusOf(denial);
    } else if (problem instanceof IngestClosedException
        || problem instanceof InterruptedException) {
      return STOPPING;
    } else if (problem instanceof QueryException
        || problem instanceof MalformedDataException
        || problem instanceof SubscriberException
        || problem instanceof ConversionException
        || problem instanceof LimitExceededException) {
      return Status.INVALID_ARGUMENT.withDescription(message);
    } else if (problem instanceof HubException refusal) {
      return (refusal.isMisuse() ? Status.INVALID_ARGUMENT : Status.UNAVAILABLE)
          .withDescription(message);
    } else if (problem instanceof ReadingException || problem instanceof HubFullException) {
      return Status.RESOURCE_EXHAUSTED.withDescription(message);
    } else if (problem instanceof InputException) {
      return Status.DATA_LOSS.withDescription(message);
    }
    boolean full = problem instanceof StoreFullException || problem instanceof OutOfMemoryError;
    String cause =
        full
            ? "the hub is out of memory"
            : Methods.brief(
                String.valueOf(problem.getCause() != null ? problem.getCause() : problem));
    clients.warn(client.address() + ": its call failed: " + cause);
    return (full ? Status.RESOURCE_EXHAUSTED : Status.INTERNAL).withDescription(cause);
  }

  public static Status statusOf(Access.Denial denial) {
    return (denial.identified ? Status.PERMISSION_DENIED : Status.UNAUTHENTICATED)
        .withDescription(denial.getMessage());
  }

  /**
   * Makes the call give up at its next wait. If this is called several times, the client gets the
   * first reason.
   */
  public final void end(Status why) {
    ending.compareAndSet(null, why);
    onInputEnded();
  }

  protected final void requireOpen() {
    Status why = ending.get();
    if (why != null) {
      throw why.asRuntimeException();
    }
  }

  /** Whether the client has sent all that it meant to. */
  protected final boolean isHalfClosed() {
    return halfClosed;
  }

  @Override
  public final void onHalfClose() {
    halfClosed = ending.get() == null;
    onInputEnded();
  }

  @Override
  public final void onCancel() {
    end(Status.CANCELLED);
  }

  protected final void sendHeaders() {
    if (!headersSent) {
      headersSent = true;
      call.sendHeaders(new Metadata());
    }
  }

  protected final void reply(byte[] message) {
    sendHeaders();
    call.sendMessage(new ByteArrayInputStream(message));
  }

  /**
   * Sends the first few sentences as trailers, and a count of the rest. Clients limit the size of
   * trailers.
   */
  protected final void notes(List<String> sentences) {
    sentences.stream().limit(MAX_NOTES).forEach(this::note);
    if (sentences.size() > MAX_NOTES) {
      note("there are " + (sentences.size() - MAX_NOTES) + " more such notes");
    }
  }

  protected final void note(String sentence) {
    trailers.put(Methods.NOTE, Methods.brief(sentence).getBytes(UTF_8));
  }
}
