package dev.millrace.journal;

import dev.millrace.api.store.StoreId;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import java.util.List;

/**
 * Finds the recordings that are tagged keep=true, which the hub never deletes by itself. Any thread
 * may use it.
 */
final class KeepTags {
  private final MergedRecordings recordings;

  KeepTags(Shelf journal, MemoryBudget memory) {
    recordings = new MergedRecordings(List.of(journal), ReadingMemory.about(memory.limit() / 64));
  }

  boolean has(StoreId store) {
    return !store.isBlueprint()
        && recordings.list(List.of(store)).stream()
            .anyMatch(
                summary ->
                    "true".equalsIgnoreCase(String.valueOf(summary.properties().get("keep"))));
  }
}
