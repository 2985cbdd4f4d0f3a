package dev.millrace.hub.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One client's socket, beneath TLS and HTTP/2. */
public final class Connection extends ChannelDuplexHandler {
  private final Channel channel;
  private final LargeMessages large;
  private final Set<Runnable> beforeEnd = ConcurrentHashMap.newKeySet();
  private volatile boolean paused;
  final String address;

  Connection(Channel channel, String address, LargeMessages large) {
    this.channel = channel;
    this.address = address;
    this.large = large;
  }

  /** Runs something once all that has been read from the socket in one go is handled. */
  public void afterReading(Runnable action) {
    channel.eventLoop().execute(action);
  }

  /** Runs something when the client is gone, while gRPC still has what it has not delivered. */
  public void beforeEnd(Runnable action) {
    beforeEnd.add(action);
  }

  public void forget(Runnable action) {
    beforeEnd.remove(action);
  }

  /**
   * Counts bytes of large messages that are in memory and not yet in the pipeline, or gives them
   * back.
   */
  public void hold(long bytes) {
    if (bytes != 0) {
      large.change(this, bytes);
    }
  }

  void setPaused(boolean pause) {
    if (pause != paused) {
      paused = pause;
      channel.eventLoop().execute(() -> channel.config().setAutoRead(!paused));
    }
  }

  void disconnect() {
    channel.close().addListener(unused -> {});
  }

  /** HTTP/2 asks for more whenever reading is not automatic. */
  @Override
  public void read(ChannelHandlerContext context) {
    if (!paused) {
      context.read();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    beforeEnd.forEach(Runnable::run);
    context.fireChannelInactive();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    beforeEnd.forEach(Runnable::run);
    context.fireExceptionCaught(cause);
  }
}
