package dev.millrace.internal.hub;

import dev.millrace.api.read.Reading;
import dev.millrace.internal.journal.Backup;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that lists and changes what a hub holds and runs. Its methods wait while the hub
 * loads, and check no role: that is for {@link Access}.
 */
@ProviderType
public interface HubAdmin {
  /** The file in a data directory that holds the admin token. */
  String TOKEN_FILE = "admin-token";

  /** All stores, in the order in which they first appeared. */
  List<StoreStatus> stores() throws InterruptedException;

  /** As {@link Runs#stores}. */
  List<StoreStatus> stores(RecordingChoice choice) throws InterruptedException;

  /** Sets properties, each given as {@code KEY=VALUE}, and returns when they are on disk. */
  void tag(List<String> recordings, List<String> properties) throws InterruptedException;

  /** Describes a recording that is open. */
  StoreStatus status(Reading recording) throws InterruptedException;

  PluginStatus plugins() throws InterruptedException;

  void setStrategy(String name) throws InterruptedException;

  /** Starts, resumes or pauses a subscriber. One that has failed starts afresh. */
  void setSubscriber(String name, boolean running) throws InterruptedException;

  /**
   * Returns the recording's full name, once it will not come back after a crash. Its bytes leave
   * the disk soon after.
   */
  String drop(String recording) throws InterruptedException;

  /**
   * Likewise, for the entities of a recording that some rules match. It returns their paths, and
   * fails if there are none.
   */
  List<String> drop(String recording, List<String> contents) throws InterruptedException;

  /** Holds the files of all that the hub has acknowledged, until the caller closes it. */
  Backup backup() throws InterruptedException;
}
