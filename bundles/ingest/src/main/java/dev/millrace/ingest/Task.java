package dev.millrace.ingest;

import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.store.StoreId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Work that runs once, whichever strategy gets to it first. */
abstract class Task implements IngestTask {
  private final Stage stage;
  private final @Nullable StoreId store;
  private final Dispatcher dispatcher;

  Task(Stage stage, @Nullable StoreId store, Dispatcher dispatcher) {
    this.stage = stage;
    this.store = store;
    this.dispatcher = dispatcher;
  }

  @Override
  public final Stage stage() {
    return stage;
  }

  @Override
  public final @Nullable StoreId store() {
    return store;
  }

  @Override
  public final void run() {
    dispatcher.run(this);
  }

  /** Does the work without throwing, and returns the tasks that have become ready. */
  abstract List<Task> execute();
}
