package dev.millrace.itests;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** A proxy on loopback that can cut, stall and delay what passes through it. */
public final class BadNetwork implements AutoCloseable {
  /** What the network does. */
  public enum State {
    UP,
    CUT,
    STALLED
  }

  /** The port on loopback that it leads to. */
  public volatile int target;

  /** What each piece of up to 64 KiB is held for, in either direction. */
  public volatile long delayMillis;

  /** The bytes that have gone towards the target. */
  public final AtomicLong sent = new AtomicLong();

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile State state = State.UP;

  public BadNetwork(int target) throws IOException {
    this.target = target;
    threads.execute(this::accept);
  }

  public String url(boolean tls) {
    return "rerun+http" + (tls ? "s" : "") + "://127.0.0.1:" + server.getLocalPort() + "/proxy";
  }

  /** A connection that has stalled stays dead, as after a change of address. */
  public void set(State next) {
    state = next;
    if (next == State.CUT) {
      sockets.forEach(this::hangUp);
    }
  }

  private void accept() {
    while (!server.isClosed()) {
      Socket near = null;
      try {
        near = server.accept();
        sockets.add(near);
        Socket far = new Socket(InetAddress.getLoopbackAddress(), target);
        sockets.add(far);
        Socket from = near;
        threads.execute(() -> pump(from, far, sent));
        threads.execute(() -> pump(far, from, new AtomicLong()));
      } catch (IOException e) {
        Optional.ofNullable(near).ifPresent(this::hangUp);
      }
    }
  }

  private void pump(Socket from, Socket to, AtomicLong count) {
    byte[] piece = new byte[1 << 16];
    boolean dead = false;
    try {
      to.setTcpNoDelay(true);
      for (int length; state != State.CUT && (length = from.getInputStream().read(piece)) >= 0; ) {
        dead |= state == State.STALLED;
        if (!dead) {
          Thread.sleep(delayMillis);
          to.getOutputStream().write(piece, 0, length);
          count.addAndGet(length);
        }
      }
    } catch (IOException | InterruptedException ended) {
      // Either end may hang up at any time.
    }
    hangUp(from);
    hangUp(to);
  }

  private void hangUp(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    set(State.CUT);
    threads.shutdownNow();
  }
}
