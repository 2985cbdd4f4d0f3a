package dev.millrace.internal.grpc.net;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.hub.ClientLimits;
import io.grpc.Attributes;
import io.grpc.ServerCall;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.netty.handler.codec.http2.Http2ConnectionDecoder;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameListenerDecorator;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2Stream;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One client's HTTP/2 connection. It stands between Netty and gRPC, and diverts the data of the
 * calls that ask for an {@link Inflow}. gRPC handles all other frames.
 */
public final class Connection {
  /** The key under which a call's attributes have its connection. */
  static final Attributes.Key<Connection> KEY = Attributes.Key.create("millrace-connection");

  /** This is very large, because each call's own window already limits its data. */
  private static final int CONNECTION_WINDOW_BYTES = 1 << 30;

  private final Channel channel;
  private final ClientLimits limits;
  private final Window.Pool windows;
  private final LargeMessages large;
  private volatile boolean idle = true;
  private volatile long idleSinceNanos = System.nanoTime();

  /** Used by the connection's thread alone. */
  private @Nullable Frames frames;

  private boolean limited;

  Connection(Channel channel, ClientLimits limits, Window.Pool windows, LargeMessages large) {
    this.channel = channel;
    this.limits = limits;
    this.windows = windows;
    this.large = large;
  }

  /**
   * Takes over the messages of a call that is being started, on the thread that starts it.
   *
   * @param wake called on any thread when the inflow should be polled. It must not wait or take a
   *     lock.
   */
  public static Inflow inflowOf(ServerCall<?, ?> call, Runnable wake) {
    return requireNonNull(requireNonNull(call.getAttributes().get(KEY)).frames).divert(wake);
  }

  /**
   * Tells a call's client to keep at most {@code most} calls open on this connection, and to queue
   * the others itself. Only the first use on a connection has an effect. Call it while the call is
   * being started.
   */
  public static void limitCalls(ServerCall<?, ?> call, int most) {
    Connection connection = requireNonNull(call.getAttributes().get(KEY));
    if (!connection.limited) {
      connection.limited = true;
      ChannelHandlerContext context =
          connection.channel.pipeline().context(Http2ConnectionHandler.class);
      ((Http2ConnectionHandler) context.handler())
          .encoder()
          .writeSettings(
              context, new Http2Settings().maxConcurrentStreams(most), context.newPromise())
          .addListener(unused -> {});
    }
  }

  /** Called on the connection's thread once HTTP/2 is set up, before the first call. */
  void ready() {
    Http2ConnectionDecoder decoder = channel.pipeline().get(Http2ConnectionHandler.class).decoder();
    Http2Connection http2 = decoder.connection();
    frames = new Frames(decoder);
    decoder.frameListener(frames);
    http2.addListener(
        new Http2ConnectionAdapter() {
          @Override
          public void onStreamActive(Http2Stream stream) {
            idle = false;
          }

          @Override
          public void onStreamClosed(Http2Stream stream) {
            idleSinceNanos = System.nanoTime();
            idle = http2.numActiveStreams() == 0;
          }
        });
    execute(
        () -> {
          try {
            decoder
                .flowController()
                .incrementWindowSize(http2.connectionStream(), CONNECTION_WINDOW_BYTES);
            channel.flush();
          } catch (Http2Exception e) {
            channel.pipeline().fireExceptionCaught(e);
          }
        });
  }

  /** Whether it has no open call. */
  boolean isIdle() {
    return idle;
  }

  long idleNanos() {
    return System.nanoTime() - idleSinceNanos;
  }

  void disconnect() {
    // Until a client has sent a byte, VersionProbe holds back gRPC's GOAWAY frame, and gRPC would
    // wait for it for ever.
    ChannelHandlerContext silent = channel.pipeline().context(VersionProbe.class);
    (silent != null ? silent.close() : channel.close()).addListener(unused -> {});
  }

  void reopen(Window window, int bytes) {
    execute(
        () -> {
          try {
            window.reopen(bytes);
            channel.flush();
          } catch (Http2Exception e) {
            channel.pipeline().fireExceptionCaught(e);
          }
        });
  }

  /** Runs something on the connection's thread, after the frames that it is reading now. */
  void execute(Runnable action) {
    try {
      channel.eventLoop().execute(action);
    } catch (RejectedExecutionException stopped) {
      // The hub has closed all its sockets, so there is no client left to tell.
    }
  }

  private final class Frames extends Http2FrameListenerDecorator {
    private final Http2ConnectionDecoder decoder;
    private final Http2Connection.PropertyKey inflowKey;

    /** The id of the stream whose headers are being read. gRPC starts the call during that read. */
    private int starting;

    Frames(Http2ConnectionDecoder decoder) {
      super(decoder.frameListener());
      this.decoder = decoder;
      this.inflowKey = decoder.connection().newKey();
    }

    Inflow divert(Runnable wake) {
      Http2Stream stream =
          requireNonNull(decoder.connection().stream(starting), "no call is being started");
      Inflow inflow =
          new Inflow(
              Connection.this,
              new Window(decoder.flowController(), stream, windows),
              new ByteQueue(channel.alloc()),
              large,
              limits,
              wake);
      stream.setProperty(inflowKey, inflow);
      return inflow;
    }

    @Override
    public void onHeadersRead(
        ChannelHandlerContext context,
        int streamId,
        Http2Headers headers,
        int dependency,
        short weight,
        boolean exclusive,
        int padding,
        boolean endOfStream)
        throws Http2Exception {
      starting = streamId;
      try {
        super.onHeadersRead(
            context, streamId, headers, dependency, weight, exclusive, padding, endOfStream);
      } finally {
        starting = -1;
      }
    }

    /** Returns how many bytes to give back to the client's window immediately. */
    @Override
    public int onDataRead(
        ChannelHandlerContext context, int streamId, ByteBuf data, int padding, boolean endOfStream)
        throws Http2Exception {
      Inflow inflow = decoder.connection().stream(streamId).getProperty(inflowKey);
      if (inflow == null) {
        return super.onDataRead(context, streamId, data, padding, endOfStream);
      }
      inflow.add(data);
      if (endOfStream) {
        super.onDataRead(context, streamId, Unpooled.EMPTY_BUFFER, 0, true);
      }
      return padding;
    }
  }
}
