package dev.millrace.api.subscribe;

import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that serves all {@link StoreSubscriber}s, and tells how they are doing. Any thread
 * may call it.
 */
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
   * Reads the tables of several subscribers, all as of the same commit.
   *
   * @param requests each subscriber's options, by its name
   */
  Reading read(Map<String, Map<String, String>> requests) throws InterruptedException;

  /** The tables that could be read, and what is wrong with the others. */
  record Reading(
      long commit, Map<String, StateTable> tables, Map<String, SubscriberException> problems) {
    public Reading {
      tables = Map.copyOf(tables);
      problems = Map.copyOf(problems);
    }

    /** Fails with a {@link SubscriberException}, as {@link Subscriptions#table} does. */
    public StateTable table(String name) {
      StateTable table = tables.get(name);
      if (table == null) {
        throw problems.getOrDefault(name, new SubscriberException(name, "is not installed", true));
      }
      return table;
    }
  }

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
