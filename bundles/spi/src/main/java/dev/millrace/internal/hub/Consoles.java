package dev.millrace.internal.hub;

import dev.millrace.internal.log.Log;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The service that shows a hub in browsers. */
@ProviderType
public interface Consoles {
  /** The subscribers that feed its views of recordings. */
  List<String> SUBSCRIBERS = List.of("entity-tree", "time-histogram", "scalar-stats", "text-log");

  /**
   * Starts serving, for as long as the process lives, and returns the link, with the admin token in
   * it.
   *
   * @throws HubException if the port cannot be used
   */
  String open(ConsoleSettings settings, Hub hub, Log log) throws InterruptedException;
}
