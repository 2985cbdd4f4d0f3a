package dev.millrace.api.subscribe;

import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that delivers events to all {@link StoreSubscriber}s, and reports their status and
 * tables. Any thread may call it.
 */
@ProviderType
public interface Subscriptions {
  /** The status of each subscriber, sorted by name. */
  List<SubscriberStatus> subscribers();

  /**
   * Reads a subscriber's table, after the subscriber has received everything that was committed
   * before this call.
   *
   * @throws SubscriberException if the subscriber is unknown or not running, has no table, or
   *     refuses the options
   */
  StateTable table(String name, Map<String, String> options) throws InterruptedException;

  /**
   * Reads the tables of several subscribers, all as of the same commit.
   *
   * @param requests each subscriber's options, by its name
   */
  Reading read(Map<String, Map<String, String>> requests) throws InterruptedException;

  /** The tables that could be read, and the problem with each of the others, by subscriber name. */
  record Reading(
      long commit, Map<String, StateTable> tables, Map<String, SubscriberException> problems) {
    public Reading {
      tables = Map.copyOf(tables);
      problems = Map.copyOf(problems);
    }

    /**
     * Returns one subscriber's table.
     *
     * @throws SubscriberException if that table could not be read, as for {@link
     *     Subscriptions#table}
     */
    public StateTable table(String name) {
      StateTable table = tables.get(name);
      if (table == null) {
        throw problems.getOrDefault(name, new SubscriberException(name, "is not installed", true));
      }
      return table;
    }
  }

  /**
   * Waits until every subscriber has received every commit, and all rows that the subscribers
   * logged are committed too.
   */
  void awaitIdle() throws InterruptedException;

  /**
   * Pauses or resumes delivery to a subscriber. No events are queued during a pause. On resuming,
   * the subscriber is reset, unless it had received no data, and then receives everything that is
   * stored.
   *
   * @throws SubscriberException if the subscriber is unknown
   */
  void setPaused(String name, boolean paused);
}
