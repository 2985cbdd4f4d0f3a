package dev.millrace.internal.grpc.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayList;
import java.util.List;

/**
 * Answers the HTTP/1.1 request {@code GET /version}, with which Rerun's catalog clients check a
 * server before they speak gRPC to it. An HTTP/2 server sends its settings without being asked, so
 * those are held back until the client's first byte shows which of the two it speaks.
 */
final class VersionProbe extends ChannelDuplexHandler {
  private static final int MAX_REQUEST_CHARS = 16 << 10;

  private record Held(Object bytes, ChannelPromise promise) {}

  private final List<Held> held = new ArrayList<>();
  private final StringBuilder request = new StringBuilder();
  private boolean answered;

  @Override
  public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
    held.add(new Held(bytes, promise));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    if (request.isEmpty() && bytes.isReadable() && bytes.getByte(bytes.readerIndex()) != 'G') {
      List<Held> greeting = List.copyOf(held);
      held.clear();
      greeting.forEach(one -> context.write(one.bytes, one.promise).addListener(unused -> {}));
      context.flush();
      context.pipeline().remove(this);
      context.fireChannelRead(bytes);
      return;
    }
    request.append(answered ? "" : bytes.toString(ISO_8859_1));
    bytes.release();
    if (!answered && (request.indexOf("\r\n\r\n") >= 0 || request.length() > MAX_REQUEST_CHARS)) {
      answered = true;
      boolean known = request.indexOf("GET /version ") == 0;
      String body =
          known ? "Millrace\n" : "This port speaks gRPC. The console has a port of its own.\n";
      String reply =
          "HTTP/1.1 "
              + (known ? "200 OK" : "404 Not Found")
              + "\r\nContent-Type: text/plain\r\nContent-Length: "
              + body.length()
              + "\r\nConnection: close\r\n\r\n"
              + body;
      context
          .writeAndFlush(Unpooled.copiedBuffer(reply, ISO_8859_1))
          .addListener(ChannelFutureListener.CLOSE);
    }
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    for (Held one : held) {
      ReferenceCountUtil.release(one.bytes);
      one.promise.trySuccess();
    }
  }
}
