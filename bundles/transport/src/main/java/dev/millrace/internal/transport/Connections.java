package dev.millrace.internal.transport;

import io.grpc.netty.NettyChannelBuilder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How a client reaches a hub, or Rerun. */
public final class Connections {
  private static final int WINDOW_BYTES = 4 << 20;

  private Connections() {}

  /** With null, TLS trusts the system's certificates. */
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
