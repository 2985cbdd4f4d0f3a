package dev.millrace.api.subscribe;

import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** The service that serves all {@link StoreSubscriber}s, and tells how they are doing. */
@ProviderType
public interface Subscriptions {
  /** By name. */
  List<SubscriberStatus> subscribers();

  /**
   * Reads a subscriber's table, once it has had all that was committed before this call.
   *
   * @throws SubscriberException if it is unknown or not running, has no table, or refuses the
   *     options
   */
  StateTable table(String name, Map<String, String> options) throws InterruptedException;

  /**
   * Waits until each subscriber has had every commit, and all that they logged is committed too.
   */
  void awaitIdle() throws InterruptedException;

  /**
   * Stops or resumes delivery. A paused subscriber costs nothing; on resuming it is reset, unless
   * it knew of no data, and gets a snapshot.
   *
   * @throws SubscriberException if it is unknown
   */
  void setPaused(String name, boolean paused);
}
