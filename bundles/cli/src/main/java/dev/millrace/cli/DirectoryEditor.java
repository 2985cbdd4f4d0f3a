package dev.millrace.cli;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.StoreId;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.JournalSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Changes a data directory by running a hub on it, without a port. That fails if another hub has
 * the directory.
 */
final class DirectoryEditor implements RunEditor {
  private static final long MEMORY_BYTES = 256_000_000;

  /**
   * Practically no limit. The limit of the hub that owns the directory is not known here, and an
   * edit must never wait for room or delete data to make room.
   */
  private static final long NO_DISK_LIMIT = 1L << 55;

  private final Services services;
  private final HubAdmin admin;

  DirectoryEditor(Path directory, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    this.services = services;
    // Reading the directory first fails if it is not a valid data directory. A hub would instead
    // set up a new journal there.
    new StoredRuns(List.of(directory), DamagePolicy.skip(problem -> {}), services, terminal)
        .close();
    HubStart.startStorage(
        new JournalSettings(
            directory,
            NO_DISK_LIMIT,
            JournalSettings.WhenFull.WAIT,
            0,
            new MemoryBudget(Math.min(MEMORY_BYTES, Runtime.getRuntime().maxMemory() / 2))),
        true,
        false,
        List.of(),
        services);
    admin = Services.require(services.admin, HubAdmin.class);
  }

  @Override
  public List<StoreStatus> stores(RecordingChoice choice) throws InterruptedException {
    return admin.stores(choice);
  }

  @Override
  public void tag(List<StoreId> recordings, List<String> properties) throws InterruptedException {
    admin.tag(recordings.stream().map(StoreId::toString).toList(), properties);
  }

  @Override
  public void drop(List<StoreId> recordings, Progress progress)
      throws IOException, InterruptedException {
    admin.dropAll(recordings.stream().map(StoreId::toString).toList());
    for (StoreId recording : recordings) {
      progress.dropped(recording);
    }
  }

  @Override
  public Map<String, Integer> drop(List<StoreId> recordings, List<String> contents)
      throws InterruptedException {
    return admin.drop(recordings.stream().map(StoreId::toString).toList(), contents);
  }

  /** Each change was synced before it returned. */
  @Override
  public void close() {
    try {
      HubStart.stop(services);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
