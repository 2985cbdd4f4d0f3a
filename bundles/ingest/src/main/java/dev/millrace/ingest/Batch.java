package dev.millrace.ingest;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.api.store.Transaction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source's batch on its way through the pipeline. */
final class Batch implements MessageBatch.Sink {
  final Session session;
  final int messageCount;
  final long bytes;
  final @Nullable StoreId store;
  final long arrivalNanos;

  // Written by the task that decodes, before the pipeline's lock lets anyone else look.
  private @Nullable MessageBatch raw;
  private List<Message> messages = List.of();
  private int accepted;
  final List<Message> commands = new ArrayList<>();
  final List<InputException> problems = new ArrayList<>();
  @Nullable Transaction transaction;
  @Nullable Throwable failure;

  // Guarded by the pipeline's lock.
  boolean decoded;
  long commit;
  int partitionsLeft;

  Batch(Session session, MessageBatch raw) {
    this.session = session;
    this.raw = raw;
    this.messageCount = raw.messageCount();
    this.bytes = raw.bytes();
    this.store = raw.store();
    this.arrivalNanos = raw.arrivalNanos();
  }

  /** Wraps a transaction that no source sent, such as a drop or a step of garbage collection. */
  Batch(Session session, Transaction transaction, List<Message> commands) {
    this(session, MessageBatch.of(List.of()));
    this.transaction = transaction;
    this.commands.addAll(commands);
    this.decoded = true;
  }

  /**
   * Decodes the batch. This changes no shared state, so a failure here ends only this batch's
   * source.
   */
  void decode(StoreWriter writer) {
    try {
      messages = new ArrayList<>(messageCount);
      requireNonNull(raw).decode(this);

      transaction = writer.prepare(messages);
    } catch (RuntimeException | Error e) {
      failure = e;
    } finally {
      raw = null;
      messages = List.of();
    }
  }

  @Override
  public void accept(Message message) {
    acceptJoined(message, 1);
  }

  @Override
  public boolean takesJoined() {
    return true;
  }

  @Override
  public void acceptJoined(Message message, int count) {
    if (!endsSession()) {
      accepted += count;
      messages.add(message);
      if (!(message instanceof Message.AddChunk)) {
        commands.add(message);
      }
    }
  }

  @Override
  public void refuse(InputException problem) {
    if (!endsSession()) {
      problems.add(problem);
    }
  }

  /**
   * Whether this batch stops its source, so that the source's later messages must not be stored.
   */
  boolean endsSession() {
    return failure != null || (!problems.isEmpty() && session.onDamage.stops());
  }

  IngestStats stats(CommitReport report) {
    long lostBytes = 0;
    for (InputException problem : problems) {
      lostBytes += problem.lostBytes();
    }
    return new IngestStats(
        accepted, bytes, report.rows(), report.droppedCells(), problems.size(), lostBytes, 0);
  }
}
