package dev.millrace.internal.grpc.net;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;

/**
 * Hides failed writes from HTTP/2, which would close the connection at the first. A client that has
 * exited may have left data in the socket, and that must still be read. Reading finds the end of
 * the connection just after it.
 */
final class LenientWrites extends ChannelOutboundHandlerAdapter {
  @Override
  public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
    context.write(bytes).addListener(unused -> promise.trySuccess());
  }
}
