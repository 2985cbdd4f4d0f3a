package dev.millrace.internal.hub;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The service that is there while a hub forwards its journal to another. */
@ProviderType
public interface Forwarding {
  /** The id of its configuration. */
  String CONFIGURATION = "millrace.forwarding";

  /**
   * How it stands.
   *
   * @param backlogBytes of the journal, that the other hub has not confirmed
   * @param backlogSeconds how long the oldest of those bytes has waited
   * @param sentBytes since the start
   * @param problem why nothing, or not everything, gets through; null while all does
   */
  record Status(
      String url,
      long backlogBytes,
      long backlogSeconds,
      long sentBytes,
      @Nullable String problem) {}

  Status status();
}
