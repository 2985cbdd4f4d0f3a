package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.Message;
import dev.millrace.internal.hub.LocalAccess;
import dev.millrace.internal.rrd.EnvelopeEncoder;
import dev.millrace.internal.transport.EnvelopeStream;
import io.grpc.Attributes;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stands in for gRPC's transport. Writes block, so it is always ready for the next. */
final class LocalCall extends ServerCall<InputStream, InputStream> {
  private static final long CHECK_MILLIS = 500;

  private final MethodDescriptor<InputStream, InputStream> method;
  private final LocalAccess.Caller caller;
  private final LocalAccess.@Nullable Answers answers;
  private final @Nullable Consumer<Message> messages;
  private final BlockingQueue<Status> closed = new ArrayBlockingQueue<>(1);

  private @Nullable EnvelopeEncoder encoder;
  private volatile Metadata trailers = new Metadata();

  /** Its answers go out either encoded, or as messages. */
  LocalCall(
      MethodDescriptor<InputStream, InputStream> method,
      LocalAccess.Caller caller,
      LocalAccess.@Nullable Answers answers,
      @Nullable Consumer<Message> messages) {
    this.method = method;
    this.caller = caller;
    this.answers = answers;
    this.messages = messages;
  }

  /** Makes the call, and waits for its end. */
  Status run(ServerCallHandler<InputStream, InputStream> handler, byte[] request)
      throws InterruptedException {
    ServerCall.Listener<InputStream> call = handler.startCall(this, new Metadata());
    try {
      call.onMessage(new ByteArrayInputStream(request));
      call.onHalfClose();
      while (true) {
        Status status = closed.poll(CHECK_MILLIS, TimeUnit.MILLISECONDS);
        if (status != null) {
          return status;
        } else if (!caller.isConnected()) {
          call.onCancel();
        }
      }
    } finally {
      call.onCancel();
    }
  }

  /** What the call said at its end. */
  Metadata trailers() {
    return trailers;
  }

  /** Its writes block, so it cannot borrow one of the shared encoders. */
  void send(Message message, boolean compress) {
    try {
      if (messages != null) {
        messages.accept(message);
      } else {
        encoder = encoder != null ? encoder : new EnvelopeEncoder(compress);
        sendMessage(new EnvelopeStream(encoder.encode(message)));
      }
    } catch (UncheckedIOException gone) {
      throw Status.CANCELLED.asRuntimeException();
    }
  }

  @Override
  public void sendMessage(InputStream message) {
    try {
      requireNonNull(answers).write(message.available(), message);
    } catch (IOException gone) {
      throw Status.CANCELLED.asRuntimeException();
    }
  }

  @Override
  public void close(Status status, Metadata trailers) {
    this.trailers = trailers;
    closed.add(status);
  }

  @Override
  public Attributes getAttributes() {
    return Attributes.newBuilder().set(Grpc.TRANSPORT_ATTR_REMOTE_ADDR, caller.address()).build();
  }

  @Override
  public MethodDescriptor<InputStream, InputStream> getMethodDescriptor() {
    return method;
  }

  /** Never, so that it is always closed, which {@link #run} waits for. */
  @Override
  public boolean isCancelled() {
    return false;
  }

  @Override
  public void request(int messageCount) {}

  @Override
  public void sendHeaders(Metadata headers) {}
}
