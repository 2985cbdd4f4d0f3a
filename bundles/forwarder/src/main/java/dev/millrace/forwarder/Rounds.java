package dev.millrace.forwarder;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.internal.journal.Outbox;
import dev.millrace.internal.rrd.Envelope;
import dev.millrace.internal.transport.Exchange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends the outbox in rounds. A round is one call, since only a call's reply confirms its messages.
 * It has the live data first and then some backlog, and is sized to take about half a second, so
 * that the next live data does not wait long. For one thread.
 */
final class Rounds {
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /**
   * The link is idle while the other hub syncs a round, so rounds are longer while no live data
   * comes.
   */
  private static final long LONG_ROUND_NANOS = 4 * ROUND_NANOS;

  private static final long FIRST_BYTES = 64 << 10;
  private static final long MOST_BYTES = 256 << 20;
  private static final int MAX_COMMANDS = 10_000;

  private final Outbox outbox;
  private final Link link;
  private final Consumer<String> refusals;
  private final DamagePolicy onDamage;

  /**
   * The infos and activations that were delivered. A hub stores a row once, so rows cannot circle
   * between hubs that forward to each other. These could, unless each is sent only once.
   */
  private final Set<ByteBuffer> commands = new HashSet<>();

  private long budget = FIRST_BYTES;

  /**
   * How many bytes of the backlog may contain the message that the other hub refused. Until that
   * message is found, or those bytes are delivered, rounds are small and have no live data.
   */
  private long suspectBytes;

  private long liveNanos = System.nanoTime() - LONG_ROUND_NANOS;

  /** The least time that a round has taken, which is the link's delay rather than its speed. */
  private long fastestNanos = Long.MAX_VALUE;

  Rounds(Outbox outbox, Link link, Consumer<String> refusals, Consumer<InputException> damage) {
    this.outbox = outbox;
    this.link = link;
    this.refusals = refusals;
    this.onDamage = DamagePolicy.skip(damage);
  }

  /** Sends one round; false if there was nothing to send. */
  boolean send() throws IOException, InterruptedException {
    long allowed = link.rate == 0 ? budget : Math.min(budget, link.rate / 2);
    // A round that fails leaves a small budget, so that a link that is up only briefly still gets
    // somewhere.
    budget = Math.min(allowed, FIRST_BYTES);
    long start = System.nanoTime();
    try (Round round = new Round()) {
      for (Outbox.Stretch stretch : outbox.pending()) {
        liveNanos = stretch.live() ? start : liveNanos;
        if (stretch.live() && suspectBytes > 0) {
          continue;
        }
        round.add(stretch, stretch.live() ? allowed - allowed / 4 : allowed);
      }
      String refusal = round.call == null ? null : link.finish(round.call);
      if (round.call != null) {
        noteTarget();
      }
      if (refusal == null) {
        if (commands.size() > MAX_COMMANDS) {
          commands.clear();
        }
        commands.addAll(round.newCommands);
        outbox.delivered(round.covered);
        boolean searching = suspectBytes > 0;
        suspectBytes = round.covered.isEmpty() ? 0 : suspectBytes - round.bytes;
        budget =
            (round.call == null || searching)
                ? allowed
                : adapted(allowed, round.bytes, System.nanoTime() - start);
      } else if (round.messages > 1) {
        // Smaller rounds find the message at fault, and deliver those before it.
        budget = Math.max(1, Math.min(allowed, round.bytes) / 4);
        suspectBytes = round.bytes;
      } else {
        suspectBytes = 0;
        round.covered.forEach(outbox::postpone);
        refusals.accept("a message: " + refusal);
      }
      return !round.covered.isEmpty();
    }
  }

  /**
   * Called after each reply. A hub that was restored or replaced may lack anything, so it gets
   * everything again.
   */
  void noteTarget() throws IOException {
    if (outbox.continueWith(link.hubId())) {
      commands.clear();
    }
  }

  private long adapted(long allowed, long bytes, long nanos) {
    fastestNanos = Math.min(fastestNanos, nanos);
    long wanted =
        System.nanoTime() - nanos - liveNanos > LONG_ROUND_NANOS ? LONG_ROUND_NANOS : ROUND_NANOS;
    double fitting = (double) bytes * (double) Math.max(wanted, 2 * fastestNanos) / (double) nanos;
    return bytes < allowed / 2 && nanos < 2 * wanted
        ? allowed
        : (long)
            Math.max(
                1,
                Math.min(Math.min(MOST_BYTES, 8.0 * (double) Math.max(allowed, bytes)), fitting));
  }

  /** One round. Its call begins only when there is a message to send. */
  private final class Round implements AutoCloseable {
    final List<Outbox.Stretch> covered = new ArrayList<>();
    final Set<ByteBuffer> newCommands = new HashSet<>();
    @Nullable Exchange call;
    long bytes;
    long messages;

    /** Sends a stretch, or as much of it as keeps the round under so many bytes. */
    void add(Outbox.Stretch stretch, long most) throws IOException, InterruptedException {
      try (ByteSource file = bytes < most ? outbox.open(stretch) : null) {
        if (file == null) {
          return;
        }
        Envelope.Reader reader = new Envelope.Reader(file, onDamage, endsWithoutFooter -> {});
        Envelope next;
        while (bytes < most && (next = reader.next()) != null) {
          ByteBuffer command = reader.command();
          if (command == null || (!commands.contains(command) && newCommands.add(command))) {
            call = call != null ? call : link.write();
            link.send(call, next);
            bytes += next.size();
            messages++;
          }
        }
        covered.add(bytes < most ? stretch : stretch.upTo(reader.end()));
      } catch (InputException unreadable) {
        outbox.postpone(stretch);
        onDamage.handle(unreadable);
      }
    }

    @Override
    public void close() {
      if (call != null) {
        call.close();
      }
    }
  }
}
