package dev.millrace.internal.transport;

import dev.millrace.internal.hub.HubException;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One call to a hub, as blocking sends and receives. For one thread. */
public final class Exchange extends ClientCall.Listener<InputStream> implements AutoCloseable {
  private static final int READ_AHEAD = 8;

  private final String url;
  private final ClientCall<InputStream, InputStream> call;

  // Guarded by this.
  private final Deque<byte[]> received = new ArrayDeque<>();
  private @Nullable Status status;
  private Metadata trailers = new Metadata();

  public Exchange(String url, ClientCall<InputStream, InputStream> call, Metadata headers) {
    this.url = url;
    this.call = call;
    call.start(this, headers);
    call.request(READ_AHEAD);
  }

  @Override
  public void onMessage(InputStream message) {
    try {
      byte[] bytes = Methods.read(message);
      synchronized (this) {
        received.add(bytes);
        notifyAll();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void onReady() {
    notifyAll();
  }

  @Override
  public synchronized void onClose(Status end, Metadata metadata) {
    status = end;
    trailers = metadata;
    notifyAll();
  }

  /** Waits until the hub takes more. */
  public void send(InputStream message) throws InterruptedException {
    if (!call.isReady()) {
      synchronized (this) {
        while (status == null && !call.isReady()) {
          wait();
        }
        if (status != null) {
          throw failure(
              status.isOk() ? Status.ABORTED.withDescription("it ended the call early") : status);
        }
      }
    }
    call.sendMessage(message);
  }

  /** Sends a call's one message. */
  public void sendOnly(byte[] message) {
    call.sendMessage(new ByteArrayInputStream(message));
    call.halfClose();
  }

  public void endSending() {
    call.halfClose();
  }

  /** The next message, or null once the call has ended successfully. */
  public byte @Nullable [] receive() throws InterruptedException {
    byte[] message;
    synchronized (this) {
      while (received.isEmpty() && status == null) {
        wait();
      }
      message = received.poll();
      if (message == null && status != null && !status.isOk()) {
        throw failure(status);
      }
    }
    if (message != null) {
      call.request(1);
    }
    return message;
  }

  /** Waits for the end, and returns the last message. */
  public byte[] answer() throws InterruptedException {
    byte[] last = {};
    for (byte[] message = receive(); message != null; message = receive()) {
      last = message;
    }
    return last;
  }

  public synchronized Metadata trailers() {
    return trailers;
  }

  /** What the server said when it ended the call; empty until then. */
  public synchronized String description() {
    return status == null ? "" : Objects.requireNonNullElse(status.getDescription(), "");
  }

  private HubException failure(Status end) {
    Throwable cause = end.getCause();
    while (cause != null && cause.getCause() != null) {
      cause = cause.getCause();
    }
    String text =
        String.valueOf(
            cause != null && cause.getMessage() != null
                ? cause.getMessage()
                : end.getDescription());
    String problem =
        switch (end.getCode()) {
          case UNIMPLEMENTED ->
              "the server there is no Millrace hub; Rerun's own server supports only `send`";
          case DEADLINE_EXCEEDED -> "the hub does not answer";
          case UNAVAILABLE, UNKNOWN, INTERNAL -> unreachable(cause, text);

          default -> text;
        };
    return new HubException(
        url + ": " + problem,
        end.getCode() == Status.Code.INVALID_ARGUMENT
            || end.getCode() == Status.Code.NOT_FOUND
            || end.getCode() == Status.Code.UNAUTHENTICATED
            || end.getCode() == Status.Code.PERMISSION_DENIED);
  }

  private static String unreachable(@Nullable Throwable cause, String text) {
    if (cause instanceof ConnectException) {
      return "no hub is listening there; `millrace serve` starts one";
    } else if (cause instanceof UnknownHostException) {
      return "no such host";
    } else if (cause instanceof GeneralSecurityException) {
      return "its certificate is not trusted (" + text + "); ‹tls-ca› names one to trust";
    } else if (cause instanceof SSLException) {
      return "TLS failed; a hub without it is reached by rerun+http://";
    }
    return text.contains("Network closed") || text.contains("HTTP/2")
        ? "the connection was closed: the hub has stopped, or it uses TLS and its URL begins with rerun+https://"
        : text;
  }

  @Override
  public void close() {
    call.cancel("the client is done", null);
  }
}
