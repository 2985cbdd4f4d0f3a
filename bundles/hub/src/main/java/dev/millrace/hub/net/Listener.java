package dev.millrace.hub.net;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.HubSettings;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.log.Log;
import dev.millrace.internal.transport.Certificates;
import io.grpc.Attributes;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.InputStream;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.spi.SelectorProvider;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * The gRPC server, with its limits on connections, message size and bytes in flight. Calls begin on
 * its own threads, which must never wait.
 */
public final class Listener {
  /**
   * From this size on, a message counts towards the bytes in flight. Smaller ones are bounded per
   * connection.
   */
  public static final int LARGE_MESSAGE_BYTES = 64 << 10;

  public static final int CALLS_PER_CONNECTION = 8;
  private static final int WINDOW_BYTES = 1 << 20;

  private final Map<SocketAddress, Connection> connections = new ConcurrentHashMap<>();
  private final EventLoopGroup loops =
      new MultiThreadIoEventLoopGroup(
          Math.max(1, Math.min(8, Runtime.getRuntime().availableProcessors() / 2)),
          new DefaultThreadFactory("millrace-network", true),
          NioIoHandler.newFactory());
  private final HubSettings settings;
  private final LargeMessages large;
  private final Log log;
  private @Nullable Server server;

  public Listener(HubSettings settings, Log log) {
    this.settings = settings;
    this.log = log;
    MemoryBudget memory = settings.storage().memory();
    this.large =
        new LargeMessages(memory.queues() / 4, memory.queues() / 4 + 2L * memory.message(), log);
  }

  /** Each may hold a window and two small batches. */
  public int maxConnections() {
    return (int) Math.max(32, Math.min(1024, settings.storage().memory().limit() / 4_000_000));
  }

  /** Starts listening, and returns the address. */
  public InetSocketAddress start(
      Map<MethodDescriptor<InputStream, InputStream>, ServerCallHandler<InputStream, InputStream>>
          handlers) {
    try {
      InetAddress host = InetAddress.getByName(settings.bind());
      NettyServerBuilder builder =
          NettyServerBuilder.forAddress(new InetSocketAddress(host, settings.port()))
              .bossEventLoopGroup(loops)
              .workerEventLoopGroup(loops)
              .channelFactory(() -> new Acceptor(host))
              .directExecutor()
              .flowControlWindow(WINDOW_BYTES)
              .maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION)
              // One that is somewhat too large is read and refused, so that its stream can go on.
              .maxInboundMessageSize(
                  (int) Math.min(Integer.MAX_VALUE, 2L * settings.storage().memory().message()))
              .permitKeepAliveTime(1, TimeUnit.MILLISECONDS)
              .permitKeepAliveWithoutCalls(true)
              // The system's probes find a machine that is gone, and spare a process that is only
              // stopped.
              .withChildOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), 60)
              .withChildOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL), 15)
              .addStreamTracerFactory(
                  new ServerStreamTracer.Factory() {
                    @Override
                    public ServerStreamTracer newServerStreamTracer(
                        String method, Metadata headers) {
                      return new Meter();
                    }
                  });
      HubSettings.Tls tls = settings.tls();
      if (tls != null) {
        builder.sslContext(Certificates.forServer(tls));
      }
      Map<String, ServerServiceDefinition.Builder> services = new HashMap<>();
      handlers.forEach(
          (method, handler) ->
              services
                  .computeIfAbsent(
                      requireNonNull(method.getServiceName()), ServerServiceDefinition::builder)
                  .addMethod(method, handler));
      services.values().forEach(service -> builder.addService(service.build()));
      server = builder.build().start();
      return new InetSocketAddress(host, server.getPort());
    } catch (UnknownHostException e) {
      throw new HubException("cannot listen on '" + settings.bind() + "': no such address", true);
    } catch (IOException e) {
      String cause = String.valueOf((e.getCause() != null ? e.getCause() : e).getMessage());
      throw new HubException(
          cause.contains("in use")
              ? "port "
                  + settings.port()
                  + " of "
                  + settings.bind()
                  + " is in use, perhaps by a Rerun viewer or another hub; stop that, or choose another with --port"
              : "cannot listen on port "
                  + settings.port()
                  + " of "
                  + settings.bind()
                  + ": "
                  + cause,
          false);
    }
  }

  /** The connection of a call; null if it has closed. */
  public @Nullable Connection connectionOf(Attributes call) {
    SocketAddress address = call.get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR);
    return address == null ? null : connections.get(address);
  }

  /** Such as 127.0.0.1:40312. */
  public static String describe(@Nullable SocketAddress address) {
    if (!(address instanceof InetSocketAddress internet)) {
      return String.valueOf(address);
    }
    String host = internet.getAddress().getHostAddress();
    return (internet.getAddress() instanceof Inet6Address ? "[" + host + "]" : host)
        + ":"
        + internet.getPort();
  }

  /** Call it a few times a second, saying whether sources are free to submit. */
  public void tick(boolean pipelineMoves) {
    large.tick(pipelineMoves);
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
      SocketAddress address = channel.remoteAddress();
      if (address == null || connections.size() >= maxConnections()) {
        log.warn(
            describe(address)
                + ": refused, since "
                + maxConnections()
                + " connections are open; a larger --memory-limit allows more");
        accepted.remove(channel);
        channel.unsafe().closeForcibly();
        return 0;
      }
      Connection connection = new Connection(channel, describe(address), large);
      connections.put(address, connection);
      channel.pipeline().addFirst(connection);
      channel
          .closeFuture()
          .addListener(
              unused -> channel.eventLoop().execute(() -> connections.remove(address, connection)));
      return 1;
    }
  }

  /** Counts the message that a call is in the middle of. */
  private final class Meter extends ServerStreamTracer {
    private @Nullable Connection connection;
    private long bytes;
    private long counted;

    @Override
    public void serverCallStarted(ServerCallInfo<?, ?> call) {
      connection = connectionOf(call.getAttributes());
    }

    @Override
    public void inboundWireSize(long more) {
      bytes += more;
      count(bytes < LARGE_MESSAGE_BYTES ? 0 : bytes);
    }

    @Override
    public void inboundMessageRead(int number, long wireSize, long unpackedSize) {
      bytes = 0;
      count(0);
    }

    @Override
    public void streamClosed(Status status) {
      count(0);
      if (connection != null && status.getCode() == Status.Code.RESOURCE_EXHAUSTED) {
        log.warn(connection.address + ": its call is ended: " + status.getDescription());
      }
      connection = null;
    }

    private void count(long now) {
      if (connection != null) {
        connection.hold(now - counted);
        counted = now;
      }
    }
  }
}
