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
   * @param token for the calls that are given none
   * @throws HubException if the URL is none of Rerun's
   */
  HubClient connect(String url, @Nullable Path trusted, @Nullable String token);
}
