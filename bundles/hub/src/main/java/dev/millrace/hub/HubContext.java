package dev.millrace.hub;

import dev.millrace.api.hub.HubSettings;
import dev.millrace.api.ingest.MemoryBudget;
import dev.millrace.api.journal.Journal;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the calls of one hub share. */
final class HubContext {
  private final HubSettings settings;
  private final HubLog log;
  private final Gate gate = new Gate();
  private final CompletableFuture<String> failure = new CompletableFuture<>();
  private volatile @Nullable Journal journal;

  HubContext(HubSettings settings, HubLog log) {
    this.settings = settings;
    this.log = log;
  }

  HubSettings settings() {
    return settings;
  }

  MemoryBudget memory() {
    return settings.storage().memory();
  }

  HubLog log() {
    return log;
  }

  Gate gate() {
    return gate;
  }

  /** Set before the gate first opens, if there is to be one. */
  @Nullable Journal journal() {
    return journal;
  }

  void setJournal(Journal opened) {
    journal = opened;
  }

  CompletableFuture<String> failure() {
    return failure;
  }
}
