package dev.millrace.internal.hub;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** A service that is registered only while a hub forwards its journal to another hub. */
@ProviderType
public interface Forwarding {
  /** The service's configuration id (PID). */
  String CONFIGURATION = "millrace.forwarding";

  /**
   * The progress of forwarding.
   *
   * @param backlogBytes the bytes of the journal that the other hub has not confirmed yet
   * @param backlogSeconds how long the oldest of those bytes has waited
   * @param sentBytes the bytes sent since forwarding started
   * @param problem why some or all data does not get through; null while all of it does
   */
  record Status(
      String url,
      long backlogBytes,
      long backlogSeconds,
      long sentBytes,
      @Nullable String problem) {}

  Status status();
}
