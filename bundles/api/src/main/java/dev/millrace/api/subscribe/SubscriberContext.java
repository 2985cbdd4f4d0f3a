package dev.millrace.api.subscribe;

import dev.millrace.api.store.Snapshot;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What a {@link StoreSubscriber} can ask of its host. Call it within the subscriber's own calls, on
 * their thread.
 */
@ProviderType
public interface SubscriberContext {
  /**
   * The store as of the last event delivered. Within {@link StoreSubscriber#onEvents} it may be
   * ahead, by the events of the next few calls.
   */
  Snapshot snapshot();

  /**
   * Gives the subscriber its way to log into the store.
   *
   * @throws IllegalStateException outside {@link StoreSubscriber#start}
   */
  DerivedLog openLog();
}
