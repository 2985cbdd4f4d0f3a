package dev.millrace.console;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;

/**
 * The other end of a long answer. Jetty does not read while it answers, and so would not notice it
 * leave.
 */
final class Peer {
  private final EndPoint socket;

  /** The request's body must have been read. The connection serves no further request. */
  Peer(HttpServletRequest request, HttpServletResponse response) {
    socket = socketOf(request);
    // Were the body to end with the connection, one that broke off would look complete.
    response.setHeader("Transfer-Encoding", "chunked");
    response.setHeader("Connection", "close");
  }

  static EndPoint socketOf(HttpServletRequest request) {
    return ServletContextRequest.getServletContextRequest(request)
        .getConnectionMetaData()
        .getConnection()
        .getEndPoint();
  }

  /** For a viewer, which may be in a background tab. */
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
