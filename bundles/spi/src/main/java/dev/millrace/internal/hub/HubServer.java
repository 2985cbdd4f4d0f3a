package dev.millrace.internal.hub;

import java.net.InetSocketAddress;
import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/** A service that is registered while the hub's gRPC port is open. */
@ProviderType
public interface HubServer {
  /** The service's configuration id (PID). */
  String CONFIGURATION = "millrace.server";

  InetSocketAddress address();

  /** The URL for a client on this machine. */
  String url();

  /**
   * Receives the data that clients are still sending, tells the hub to {@linkplain Hub#drain
   * drain}, and ends all calls.
   *
   * @return false if some of the clients' data was not stored before the deadline
   */
  boolean stop(Duration deadline);
}
