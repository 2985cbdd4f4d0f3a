package dev.millrace.internal.hub;

import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.journal.Journals;
import dev.millrace.internal.log.Log;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The service that starts a hub in this process, and calls hubs in others. */
@ProviderType
public interface Hubs {
  String DEFAULT_URL = "rerun+http://127.0.0.1:9876/proxy";

  /** The file in a data directory that holds the admin token. */
  String TOKEN_FILE = "admin-token";

  /**
   * Starts listening. Calls wait until the journal is loaded.
   *
   * @param journals null to run without a journal
   * @throws MillraceException if the address, the certificate or the data directory cannot be used
   * @throws IllegalStateException if a hub is running already
   */
  Hub start(
      HubSettings settings,
      @Nullable Journals journals,
      TableStore.Provider tables,
      PluginHost plugins,
      Log log);

  /**
   * Prepares calls to a hub. Nothing is sent yet.
   *
   * @param trusted the certificates to trust instead of the system's
   * @throws HubException if the URL is none of Rerun's
   */
  HubClient connect(String url, @Nullable Path trusted);
}
