package dev.millrace.ingest;

import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Snapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The pipeline's listeners. The pipeline's lock guards this class, and is held for every call. */
final class CommitListeners implements Iterable<CommitListener> {
  private final ChunkStore store;
  private final List<CommitListener> listeners = new ArrayList<>();
  private final Set<CommitListener> paused = new HashSet<>();
  private boolean recovering;

  CommitListeners(ChunkStore store) {
    this.store = store;
  }

  @Override
  public Iterator<CommitListener> iterator() {
    return listeners.iterator();
  }

  void attach(CommitListener listener) {
    paused.remove(listener);
    listeners.add(listener);
    // Even if false: a listener that was detached during a recovery has missed its end.
    listener.recovering(recovering, store.snapshot());
    listener.attached(store.snapshot());
  }

  void detach(CommitListener listener) {
    listeners.remove(listener);
    paused.remove(listener);
  }

  void pause(CommitListener listener) {
    listeners.remove(listener);
    paused.add(listener);
  }

  void setRecovering(boolean underWay) {
    recovering = underWay;
    listeners.forEach(listener -> listener.recovering(underWay, store.snapshot()));
  }

  void committed(Batch batch, CommitReport report) {
    for (CommitListener listener : listeners) {
      listener.committed(store.snapshot(), batch.commands, report, batch.session.origin);
    }
  }

  /** The maximum and not the sum, because the listeners mostly keep the same old chunks alive. */
  long pinnedBytes() {
    Snapshot current = store.snapshot();
    return listeners.stream().mapToLong(listener -> listener.pinnedBytes(current)).max().orElse(0);
  }

  long stateBytes() {
    return Stream.concat(listeners.stream(), paused.stream())
        .mapToLong(CommitListener::stateBytes)
        .sum();
  }

  boolean hasFullQueue() {
    Snapshot current = store.snapshot();
    return listeners.stream()
        .anyMatch(listener -> listener.holds() && listener.pinnedBytes(current) > 0);
  }
}
