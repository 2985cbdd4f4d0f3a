package dev.millrace.internal.hub;

import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Admits and counts a hub's clients, on all of its ports. Any thread may use it. */
@ProviderType
public interface Clients {
  /** One call, which counts against its allowance until it is closed. */
  @ProviderType
  interface Client extends AutoCloseable {
    /** Such as 127.0.0.1:40312. */
    String address();

    /** Lists the call in the hub's status, under one of the {@linkplain HubStatus.Client roles}. */
    void showAs(String role);

    void countMessages(long count);

    void countRefused();

    void countSkippedRows(long count);

    @Override
    void close();
  }

  ClientLimits limits();

  /**
   * Admits a new call.
   *
   * @throws HubFullException if too many calls of its kind are open. The refusal is logged and
   *     counted.
   */
  Client admit(ClientLimits.Kind kind, @Nullable SocketAddress address);

  /** Logs and counts a client that was turned away. */
  void refused(@Nullable SocketAddress address, String cause);

  /**
   * Logs a problem that a client has caused. Beyond a few lines a second, problems are only
   * counted, so that no client can flood the log.
   */
  void warn(String message);

  /** Such as 127.0.0.1:40312. */
  static String describe(@Nullable SocketAddress address) {
    if (!(address instanceof InetSocketAddress internet)) {
      return String.valueOf(address);
    }
    String host = internet.getAddress().getHostAddress();
    return (internet.getAddress() instanceof Inet6Address ? "[" + host + "]" : host)
        + ":"
        + internet.getPort();
  }
}
