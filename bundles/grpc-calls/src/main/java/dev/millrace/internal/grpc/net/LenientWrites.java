package dev.millrace.internal.grpc.net;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;

/**
 * Hides failed writes from Netty's HTTP/2 handler, which would close the connection at the first
 * one. A client that has exited may have left data in the socket, and that data must still be read.
 * The connection then closes when reading reaches its end.
 */
final class LenientWrites extends ChannelOutboundHandlerAdapter {
  @Override
  public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
    context.write(bytes).addListener(unused -> promise.trySuccess());
  }
}
