package dev.millrace.hub.client;

import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.transport.Connections;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Offers gRPC clients as a service. */
@Component
public final class GrpcHubClients implements HubClients {

  @Override
  public HubClient connect(String url, @Nullable Path trusted, @Nullable String token) {
    Connections.quietenLibraries();
    return new GrpcHubClient(url, trusted, token);
  }
}
