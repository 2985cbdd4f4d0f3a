package dev.millrace.ingest;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link CommitHook} among the pipeline's listeners. */
final class HookListener implements CommitListener, CommitHook.Attachment {
  private final Pipeline pipeline;
  private final CommitHook hook;

  HookListener(Pipeline pipeline, CommitHook hook) {
    this.pipeline = pipeline;
    this.hook = hook;
  }

  @Override
  public void attached(Snapshot snapshot) {}

  @Override
  public void committed(
      Snapshot snapshot,
      List<Message> commands,
      CommitReport report,
      @Nullable CommitListener origin) {
    hook.committed(snapshot, commands, report);
  }

  @Override
  public boolean holds() {
    return hook.holds();
  }

  @Override
  public boolean holdsLanes() {
    return hook.holds();
  }

  @Override
  public void wake() {
    pipeline.wake();
  }

  @Override
  public void close() {
    pipeline.detach(this);
  }
}
