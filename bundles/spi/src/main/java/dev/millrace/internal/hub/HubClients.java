package dev.millrace.internal.hub;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The service that calls hubs in other processes. */
@ProviderType
public interface HubClients {
  String DEFAULT_URL = "rerun+http://127.0.0.1:9876/proxy";

  /**
   * Prepares calls to a hub. Nothing is sent yet.
   *
   * @param trusted the certificates to trust instead of the system's
   * @param token the token for all calls that do not take a token as a parameter
   * @throws HubException if the URL does not have one of the forms that Rerun uses
   */
  HubClient connect(String url, @Nullable Path trusted, @Nullable String token);
}
