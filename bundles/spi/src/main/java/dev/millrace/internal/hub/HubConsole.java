package dev.millrace.internal.hub;

import org.osgi.annotation.versioning.ProviderType;

/** A service that is registered while the hub's web console is being served. */
@ProviderType
public interface HubConsole {
  /** The service's configuration id (PID). */
  String CONFIGURATION = "millrace.console";

  int DEFAULT_PORT = 9880;

  /** The console's URL, with the admin token in its fragment. */
  String link();
}
