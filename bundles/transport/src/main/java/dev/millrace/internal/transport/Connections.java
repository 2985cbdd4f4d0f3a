package dev.millrace.internal.transport;

import io.grpc.netty.NettyChannelBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Sets up a client's gRPC channel to a hub or to Rerun's own server. */
public final class Connections {
  private static final int WINDOW_BYTES = 4 << 20;

  /** Held here because Java forgets the level of a logger that nothing references. */
  private static final List<Logger> LIBRARIES =
      List.of(Logger.getLogger("io.grpc"), Logger.getLogger("io.netty"));

  private Connections() {}

  /**
   * Turns off the logs of gRPC and Netty. They would print a stack trace for each peer that
   * misbehaves, which Millrace already reports in one line.
   */
  public static void quietenLibraries() {
    LIBRARIES.forEach(
        logger -> logger.setLevel(Boolean.getBoolean("millrace.debug") ? Level.INFO : Level.OFF));
  }

  /** Prepares a channel. If {@code trusted} is null, TLS trusts the system's certificates. */
  public static NettyChannelBuilder to(HubUrl place, @Nullable Path trusted) {
    NettyChannelBuilder builder =
        NettyChannelBuilder.forAddress(place.host(), place.port())
            .directExecutor()
            .disableRetry()
            .disableServiceConfigLookUp()
            .flowControlWindow(WINDOW_BYTES)
            .maxInboundMessageSize(Integer.MAX_VALUE);
    if (!place.secure()) {
      builder.usePlaintext();
    } else if (trusted != null) {
      builder.sslContext(Certificates.forClient(trusted));
    }
    return builder;
  }
}
