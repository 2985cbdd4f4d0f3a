package dev.millrace.ingest;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link CommitHook} among the pipeline's listeners. */
final class HookListener implements CommitListener, CommitHook.Attachment {
  private static final CommitReport EMPTY = new CommitReport(0, 0, List.of(), 0);

  private final Pipeline pipeline;
  private final CommitHook hook;

  HookListener(Pipeline pipeline, CommitHook hook) {
    this.pipeline = pipeline;
    this.hook = hook;
  }

  @Override
  public void attached(Snapshot snapshot) {
    hook.attached(snapshot);
  }

  @Override
  public void committed(
      Snapshot snapshot,
      List<Message> commands,
      CommitReport report,
      @Nullable CommitListener origin) {
    if (equals(origin)) {
      hook.committed(snapshot, List.of(), EMPTY);
    } else {
      hook.committed(snapshot, commands, report);
    }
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
  public IngestStats replay(MessageSource source, DamagePolicy onDamage)
      throws InterruptedException {
    pipeline.setRecovering(true);
    try {
      return Session.replayOf(pipeline, this, onDamage).ingest(source);
    } finally {
      pipeline.setRecovering(false);
    }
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
