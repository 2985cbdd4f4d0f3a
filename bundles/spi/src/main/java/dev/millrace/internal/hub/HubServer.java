package dev.millrace.internal.hub;

import java.net.InetSocketAddress;
import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/** The service of a hub's gRPC port, which is there while the port is open. */
@ProviderType
public interface HubServer {
  /** The id of its configuration. */
  String CONFIGURATION = "millrace.server";

  InetSocketAddress address();

  /** What a client on this machine connects to. */
  String url();

  /**
   * Takes what clients are still sending, has the hub {@linkplain Hub#drain drain}, and ends all
   * calls.
   *
   * @return false if not all that they sent was stored in time
   */
  boolean stop(Duration deadline);
}
