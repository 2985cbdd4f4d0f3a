package dev.millrace.internal.hub;

import org.osgi.annotation.versioning.ProviderType;

/** The service of a hub's web page, which is there while it is served. */
@ProviderType
public interface HubConsole {
  /** The id of its configuration. */
  String CONFIGURATION = "millrace.console";

  int DEFAULT_PORT = 9880;

  /** With the admin token in it. */
  String link();
}
