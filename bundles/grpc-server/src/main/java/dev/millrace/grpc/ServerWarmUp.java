package dev.millrace.grpc;

import dev.millrace.internal.transport.Connections;
import io.grpc.netty.NettyServerBuilder;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultChannelId;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.osgi.annotation.bundle.Header;

/**
 * Loads and initialises gRPC and Netty in the background while the journal is being opened, which
 * shortens the hub's start. It opens no port.
 */
@Header(name = "Millrace-Warm-Up", value = "${@class}")
public final class ServerWarmUp {
  public ServerWarmUp() {
    Connections.quietenLibraries();
    EventLoopGroup loops =
        new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("millrace-warm-up", true), NioIoHandler.newFactory());
    DefaultChannelId.newInstance();
    NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
        .bossEventLoopGroup(loops)
        .workerEventLoopGroup(loops)
        .channelType(NioServerSocketChannel.class)
        .directExecutor()
        .build()
        .shutdownNow();
    ByteBufAllocator.DEFAULT.heapBuffer(0).release();
    loops.shutdownGracefully(0, 0, TimeUnit.SECONDS).addListener(unused -> {});
  }
}
