package dev.millrace.api.subscribe;

import dev.millrace.api.store.Snapshot;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Gives a {@link StoreSubscriber} access to the store. Call these methods only from within a call
 * to the subscriber, on the thread of that call.
 */
@ProviderType
public interface SubscriberContext {
  /**
   * Returns the store as of the last event that was delivered. Within {@link
   * StoreSubscriber#onEvents}, the snapshot may already include the events of the next few calls.
   */
  Snapshot snapshot();

  /**
   * Opens the log through which the subscriber can add rows to the store.
   *
   * @throws IllegalStateException outside {@link StoreSubscriber#start}
   */
  DerivedLog openLog();
}
