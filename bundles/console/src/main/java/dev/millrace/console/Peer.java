package dev.millrace.console;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;

/**
 * The client's socket during a long reply. Jetty does not read from it while it replies, and so
 * would not notice that the client has left.
 */
final class Peer {
  private final EndPoint socket;

  /** The request's body must have been read. The connection serves no further request. */
  Peer(HttpServletRequest request, HttpServletResponse response) {
    socket = socketOf(request);
    // Without chunked encoding, the body would end with the connection, and a broken download would
    // look complete.
    response.setHeader("Transfer-Encoding", "chunked");
    response.setHeader("Connection", "close");
  }

  static EndPoint socketOf(HttpServletRequest request) {
    return ServletContextRequest.getServletContextRequest(request)
        .getConnectionMetaData()
        .getConnection()
        .getEndPoint();
  }

  /** Turns off the idle timeout. A viewer in a background tab may not read for a long time. */
  void waitForever() {
    socket.setIdleTimeout(0);
  }

  InetSocketAddress address() {
    return (InetSocketAddress) socket.getRemoteSocketAddress();
  }

  boolean isConnected() {
    try {
      if (socket.fill(BufferUtil.allocate(64)) >= 0) {
        return true;
      }
    } catch (IOException broken) {
      // That is as good as an end.
    }
    breakOff();
    return false;
  }

  void breakOff() {
    socket.close();
  }
}
