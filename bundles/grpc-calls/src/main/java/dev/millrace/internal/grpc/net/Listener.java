package dev.millrace.internal.grpc.net;

import dev.millrace.internal.health.Health;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.HubException;
import io.grpc.Attributes;
import io.grpc.Grpc;
import io.grpc.HandlerRegistry;
import io.grpc.Server;
import io.grpc.ServerTransportFilter;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.spi.SelectorProvider;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * The gRPC server and its connections. Calls are started on its network threads, which must never
 * block.
 */
public final class Listener implements Health {
  /** The most that gRPC itself takes in one message. Data comes through an {@link Inflow}. */
  public static final int MAX_REQUEST_BYTES = 1 << 20;

  private record Ends(@Nullable SocketAddress local, @Nullable SocketAddress remote) {}

  private final Map<Ends, Connection> connections = new ConcurrentHashMap<>();
  private final EventLoopGroup loops =
      new MultiThreadIoEventLoopGroup(
          Math.max(1, Math.min(8, Runtime.getRuntime().availableProcessors() / 2)),
          new DefaultThreadFactory("millrace-network", true),
          NioIoHandler.newFactory());

  private final ClientLimits limits;
  private final Window.Pool windows;
  private final LargeMessages large;
  private final Clients clients;
  private @Nullable Server server;
  private volatile @Nullable SslContext tls;

  public Listener(Clients clients) {
    this.clients = clients;
    this.limits = clients.limits();
    this.windows = new Window.Pool(limits.windowBytes());
    this.large = new LargeMessages(limits.largeMessageBytes(), limits.memory().message());
  }

  /** New connections use TLS, with this context. */
  public void useTls(SslContext context) {
    tls = context;
  }

  /** Starts listening, and returns the address. */
  public InetSocketAddress start(String bind, int port, HandlerRegistry methods) {
    try {
      InetAddress host = InetAddress.getByName(bind);
      NettyServerBuilder builder =
          NettyServerBuilder.forAddress(new InetSocketAddress(host, port))
              .bossEventLoopGroup(loops)
              .workerEventLoopGroup(loops)
              .channelFactory(() -> new Acceptor(host))
              .directExecutor()
              .flowControlWindow(Window.BASE_BYTES)
              .maxInboundMessageSize(MAX_REQUEST_BYTES)
              // A whole fleet may connect in the same second.
              .withOption(ChannelOption.SO_BACKLOG, 4096)
              // See LenientWrites.
              .withChildOption(ChannelOption.AUTO_CLOSE, false)
              .permitKeepAliveTime(1, TimeUnit.MILLISECONDS)
              .permitKeepAliveWithoutCalls(true)
              // The system's probes find a machine that is gone, and spare a process that is only
              // stopped.
              .withChildOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), 60)
              .withChildOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL), 15)
              .fallbackHandlerRegistry(methods)
              .addTransportFilter(new Handshakes());

      server = builder.build().start();
      return new InetSocketAddress(host, server.getPort());
    } catch (UnknownHostException e) {
      throw new HubException("cannot listen on '" + bind + "': no such address", true);
    } catch (IOException e) {
      String cause = String.valueOf((e.getCause() != null ? e.getCause() : e).getMessage());
      throw new HubException(
          cause.contains("in use")
              ? "port "
                  + port
                  + " of "
                  + bind
                  + " is in use, perhaps by a Rerun viewer or another hub; stop that, or choose another with ‹port›"
              : "cannot listen on port " + port + " of " + bind + ": " + cause,
          false);
    }
  }

  /** Makes room for large messages that are waiting. Call it a few times a second. */
  public void tick() {
    large.tick();
  }

  @Override
  public @Nullable String problem() {
    for (EventExecutor loop : loops) {
      if (loop.isShuttingDown()) {
        return "a thread that reads the network has stopped";
      }
    }
    return null;
  }

  /** Takes no new calls. */
  public void refuseNew() {
    if (server != null) {
      server.shutdown();
    }
  }

  /** Gives the last replies a moment to leave, and closes every socket. */
  public void stop() {
    try {
      if (server != null && !server.shutdown().awaitTermination(300, TimeUnit.MILLISECONDS)) {
        server.shutdownNow().awaitTermination(300, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      loops.shutdownGracefully(0, 300, TimeUnit.MILLISECONDS).addListener(unused -> {});
    }
  }

  private final class Acceptor extends NioServerSocketChannel {

    Acceptor(InetAddress host) {
      super(
          SelectorProvider.provider(),
          host instanceof Inet6Address ? SocketProtocolFamily.INET6 : SocketProtocolFamily.INET);
    }

    @Override
    protected int doReadMessages(List<Object> accepted) throws Exception {
      if (super.doReadMessages(accepted) == 0) {
        return 0;
      }
      Channel channel = (Channel) accepted.get(accepted.size() - 1);
      if (connections.size() >= limits.connections() && !closeIdlest()) {
        clients.refused(
            channel.remoteAddress(),
            limits.connections() + " connections are in use; a higher `ulimit -n` allows more");
        accepted.remove(channel);
        channel.unsafe().closeForcibly();
        return 0;
      }
      Ends ends = new Ends(channel.localAddress(), channel.remoteAddress());
      Connection connection = new Connection(channel, limits, windows, large);
      connections.put(ends, connection);
      channel.pipeline().addFirst(new VersionProbe());
      // gRPC's own TLS would hang up on a client that asks for HTTP/1.1.
      SslContext context = tls;
      if (context != null) {
        channel.pipeline().addFirst(context.newHandler(channel.alloc()));
      }
      channel.pipeline().addFirst(new LenientWrites());
      channel.closeFuture().addListener(unused -> connections.remove(ends, connection));
      return 1;
    }

    /**
     * Closes the connection that has had no open call for longest, and returns false if all have
     * one. Its client loses nothing, and connects again when it needs to.
     */
    private boolean closeIdlest() {
      Optional<Map.Entry<Ends, Connection>> idlest =
          connections.entrySet().stream()
              .filter(entry -> entry.getValue().isIdle())
              .max(Comparator.comparingLong(entry -> entry.getValue().idleNanos()));
      idlest.ifPresent(
          entry -> {
            connections.remove(entry.getKey());
            entry.getValue().disconnect();
          });
      return idlest.isPresent();
    }
  }

  /** Gives each call its connection. */
  private final class Handshakes extends ServerTransportFilter {
    @Override
    public Attributes transportReady(Attributes transport) {
      Connection connection =
          connections.get(
              new Ends(
                  transport.get(Grpc.TRANSPORT_ATTR_LOCAL_ADDR),
                  transport.get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR)));
      if (connection == null) {
        return transport;
      }
      connection.ready();
      return transport.toBuilder().set(Connection.KEY, connection).build();
    }
  }
}
