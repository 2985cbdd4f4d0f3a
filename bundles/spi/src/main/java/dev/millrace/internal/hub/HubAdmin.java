package dev.millrace.internal.hub;

import dev.millrace.api.read.Reading;
import dev.millrace.internal.journal.Backup;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that lists and changes a hub's recordings and plug-ins. Its methods wait while the
 * hub loads its journal. They do not check roles, so the caller must ask {@link Access} first.
 */
@ProviderType
public interface HubAdmin {
  /** The file in a data directory that holds the admin token. */
  String TOKEN_FILE = "admin-token";

  /** All recordings and blueprints, in the order in which they first appeared. */
  List<StoreStatus> stores() throws InterruptedException;

  /** As {@link Runs#stores}. */
  List<StoreStatus> stores(RecordingChoice choice) throws InterruptedException;

  /** Sets properties, each given as {@code KEY=VALUE}, and returns when they are on disk. */
  void tag(List<String> recordings, List<String> properties) throws InterruptedException;

  /** Describes a recording that is open. */
  StoreStatus status(Reading recording) throws InterruptedException;

  PluginStatus plugins() throws InterruptedException;

  void setStrategy(String name) throws InterruptedException;

  /**
   * Starts, resumes or pauses a subscriber. A subscriber that has failed is restarted with empty
   * state.
   */
  void setSubscriber(String name, boolean running) throws InterruptedException;

  /**
   * Deletes a recording, and returns its full name once the deletion would survive a crash. The
   * disk space is freed soon after.
   */
  String drop(String recording) throws InterruptedException;

  /**
   * Deletes the entities of some recordings that match {@link dev.millrace.chunk.EntityFilter}
   * rules, just as durably. Returns how many entities each recording has lost, by its full name,
   * and leaves out those that had no match. It fails if none had one.
   */
  Map<String, Integer> drop(List<String> recordings, List<String> contents)
      throws InterruptedException;

  /**
   * Deletes several recordings, or none if a name is unknown, and returns their full names. It
   * waits for the disk only once, which matters because each wait rewrites the whole manifest.
   */
  List<String> dropAll(List<String> recordings) throws InterruptedException;

  /**
   * Starts a backup of all data that the hub has acknowledged. Its files stay on disk until the
   * caller closes it.
   */
  Backup backup() throws InterruptedException;
}
