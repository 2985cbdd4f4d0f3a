package dev.millrace.ingest;

import dev.millrace.api.ingest.IngestTask;
import java.util.Set;

/** Work that runs once, whichever strategy gets to it first. */
abstract class Task implements IngestTask {
  private final Stage stage;

  /** The tasks that have not begun. Whoever takes this one out of it may run it. */
  private volatile Set<Task> unstarted = Set.of();

  Task(Stage stage) {
    this.stage = stage;
  }

  void enlist(Set<Task> tasks) {
    unstarted = tasks;
    tasks.add(this);
  }

  @Override
  public final Stage stage() {
    return stage;
  }

  @Override
  public final void run() {
    if (unstarted.remove(this)) {
      execute();
    }
  }

  abstract void execute();
}
