package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.api.store.Message;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.rrd.EnvelopeEncoder;
import dev.millrace.internal.transport.Methods;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * One call of {@code WriteMessages}, as bare HTTP/2. It costs next to nothing, so a benchmark
 * measures the server, and it can stop anywhere, as a client that is killed does.
 */
public final class RawWriter implements AutoCloseable {
  private static final int DATA = 0;
  private static final int HEADERS = 1;
  private static final int RESET = 3;
  private static final int SETTINGS = 4;
  private static final int PING = 6;
  private static final int WINDOW_UPDATE = 8;
  private static final int MAX_FRAME = 16_384;

  private final Socket socket;
  private final OutputStream out;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  /** Of the connection and of the stream. Guarded by this. */
  private final long[] windows = {65_535, 65_535};

  private int initialWindow = 65_535;
  private boolean answered;

  public RawWriter(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    out = new BufferedOutputStream(socket.getOutputStream(), 1 << 17);
    out.write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(US_ASCII));
    frame(SETTINGS, 0, 0, new byte[0], 0, 0, false);
    ByteArrayOutputStream headers = new ByteArrayOutputStream();
    List<String> words =
        List.of(
            ":method",
            "POST",
            ":scheme",
            "http",
            ":path",
            "/" + Methods.WRITE.getFullMethodName(),
            ":authority",
            "127.0.0.1",
            "content-type",
            "application/grpc",
            "te",
            "trailers");
    for (int i = 0; i < words.size(); i++) {
      headers.writeBytes(i % 2 == 0 ? new byte[1] : new byte[0]);
      headers.write(words.get(i).length());
      headers.writeBytes(words.get(i).getBytes(US_ASCII));
    }
    frame(HEADERS, 4, 1, headers.toByteArray(), 0, headers.size(), true);
    Thread reader = new Thread(this::listen, "raw-writer");
    reader.setDaemon(true);
    reader.start();
  }

  /** Appends a message as gRPC frames it. */
  public static void frameTo(ByteArrayOutputStream target, Envelope envelope) {
    target.writeBytes(ByteBuffer.allocate(5).putInt(1, envelope.size()).array());
    try {
      envelope.writeTo(target);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] framed(List<? extends Message> messages) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    EnvelopeEncoder encoder = new EnvelopeEncoder(true);
    messages.forEach(message -> frameTo(bytes, encoder.encode(message)));
    return bytes.toByteArray();
  }

  public void write(byte[] bytes) throws IOException, InterruptedException {
    write(bytes, 0, bytes.length);
  }

  public void write(byte[] bytes, int from, int to) throws IOException, InterruptedException {
    for (int at = from; at < to; ) {
      int length = takeWindow(Math.min(to - at, MAX_FRAME));
      frame(DATA, 0, 1, bytes, at, length, at + length == to || isWindowEmpty());
      at += length;
    }
  }

  private synchronized boolean isWindowEmpty() {
    return Math.min(windows[0], windows[1]) <= 0;
  }

  private synchronized int takeWindow(int wanted) throws IOException, InterruptedException {
    while (isWindowEmpty() && !ended.isDone()) {
      wait();
    }
    if (ended.isDone()) {
      throw new IOException("the server has ended the call");
    }
    int length = (int) Math.min(wanted, Math.min(windows[0], windows[1]));
    windows[0] -= length;
    windows[1] -= length;
    return length;
  }

  /** Writes as much as the server's windows allow now, and returns how much that was. */
  public int writeWhatFits(byte[] bytes) throws IOException, InterruptedException {
    int length;
    synchronized (this) {
      length = (int) Math.min(bytes.length, Math.min(windows[0], windows[1]));
    }
    write(bytes, 0, length);
    return length;
  }

  /** Ends the call, and says whether the server replied. */
  public boolean finish() throws Exception {
    frame(DATA, 1, 1, new byte[0], 0, 0, true);
    return ended.get(5, TimeUnit.MINUTES);
  }

  /** Waits until the server has ended the call, or closed the connection. */
  public void awaitEnd() throws Exception {
    ended.get(45, TimeUnit.SECONDS);
  }

  /** Sends no more, as the system does for a process that has died. */
  public void hangUp() throws IOException {
    synchronized (out) {
      socket.shutdownOutput();
    }
  }

  private void frame(
      int type, int flags, int stream, byte[] bytes, int at, int length, boolean flush)
      throws IOException {
    synchronized (out) {
      out.write(
          ByteBuffer.allocate(9)
              .putInt(length << 8 | type)
              .put((byte) flags)
              .putInt(stream)
              .array());
      out.write(bytes, at, length);
      if (flush) {
        out.flush();
      }
    }
  }

  private void listen() {
    try {
      DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      while (!ended.isDone()) {
        int head = in.readInt();
        int flags = in.readUnsignedByte();
        int stream = in.readInt();
        byte[] payload = in.readNBytes(head >>> 8);
        int type = head & 0xFF;
        take(type, flags, stream, ByteBuffer.wrap(payload));
        if ((type == SETTINGS || type == PING) && (flags & 1) == 0) {
          acknowledge(type, type == PING ? payload : new byte[0]);
        }
      }
    } catch (IOException closed) {
      take(RESET, 0, 1, ByteBuffer.allocate(0));
    }
  }

  private void acknowledge(int type, byte[] payload) throws IOException {
    synchronized (out) {
      if (!socket.isOutputShutdown()) {
        frame(type, 1, 0, payload, 0, payload.length, true);
      }
    }
  }

  private synchronized void take(int type, int flags, int stream, ByteBuffer payload) {
    if (type == WINDOW_UPDATE) {
      windows[stream] += payload.getInt();
    }
    while (type == SETTINGS && payload.hasRemaining()) {
      int setting = payload.getShort();
      int value = payload.getInt();
      windows[1] += setting == 4 ? value - initialWindow : 0;
      initialWindow = setting == 4 ? value : initialWindow;
    }
    answered |= type == DATA;
    if (type == RESET || (type == HEADERS && (flags & 1) != 0)) {
      ended.complete(answered);
    }
    notifyAll();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
