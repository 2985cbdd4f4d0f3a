package dev.millrace.forwarder;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.InputException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Forwarding;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.journal.Outbox;
import dev.millrace.internal.log.Activation;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Keeps a link to the other hub up, sends rounds over it, and says how that goes. */
@Component(
    configurationPid = Forwarding.CONFIGURATION,
    configurationPolicy = ConfigurationPolicy.REQUIRE,
    immediate = true)
@Designate(ocd = Forwarder.Settings.class)
public final class Forwarder implements Forwarding, Health {
  private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long LONGEST_RETRY_NANOS = TimeUnit.SECONDS.toNanos(2);

  /**
   * How often the forwarder checks, even with nothing to send, that the other hub is still the one
   * that has its data.
   */
  private static final long PROBE_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** How soon what the other hub has refused is offered again. */
  private static final long REFUSAL_NANOS = TimeUnit.MINUTES.toNanos(10);

  /**
   * The forwarder's configuration. Its token is in the environment. The journal's configuration
   * must have {@code forwarded} set too.
   */
  @ObjectClassDefinition(
      name = "Millrace forwarding",
      description = "Sends all that a hub stores to another hub.")
  public @interface Settings {
    @AttributeDefinition(description = "The other hub.")
    String url();

    @AttributeDefinition(
        description = "A PEM file with the certificates to trust; empty for the system's.")
    String tls_ca() default "";

    @AttributeDefinition(description = "The most bytes a second; 0 for no limit.", min = "0")
    long rate() default 0;
  }

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  volatile @Nullable TableStore tables;

  private final String url;
  private final Logger log;
  private final Outbox outbox;
  private final Link link;
  private final Rounds rounds;
  private final VitalThread thread =
      new VitalThread("millrace-forwarder", "forwards the journal", this::run);
  private final Set<String> refusedTables = new HashSet<>();
  private long resumedNanos = System.nanoTime();
  private long probedNanos = System.nanoTime() - 2 * PROBE_NANOS;
  private volatile @Nullable String outage;
  private volatile @Nullable String refusal;

  @Activate
  public Forwarder(
      Settings settings,
      @Reference Journal journal,
      @Reference(service = LoggerFactory.class) Logger log)
      throws Exception {
    this.url = settings.url();
    this.log = log;
    this.outbox = requireNonNull(journal.outbox(), "the journal is not configured to be forwarded");
    this.link =
        Activation.logged(
            log,
            () ->
                new Link(
                    url,
                    settings.tls_ca().isEmpty() ? null : Path.of(settings.tls_ca()),
                    System.getenv(Access.VARIABLE),
                    settings.rate()));
    this.rounds =
        new Rounds(
            outbox,
            link,
            this::refused,
            damage -> log.warn("{}; it cannot be forwarded", damage.getMessage()));
  }

  @Activate
  void start() {
    thread.start();
  }

  private void run() throws InterruptedException {
    long pause = 0;
    for (; !thread.isRetired(); thread.pause(pause)) {
      try {
        if (outage != null || System.nanoTime() - probedNanos > PROBE_NANOS) {
          link.probe();
          rounds.noteTarget();
          probedNanos = System.nanoTime();
        }
        if (outage != null || System.nanoTime() - resumedNanos > REFUSAL_NANOS) {
          resume();
        }
        boolean busy = rounds.send();
        busy |= sendTable();
        note(null);
        pause = busy ? 0 : IDLE_NANOS;
      } catch (MillraceException | IOException e) {
        link.disconnect();
        // Data that is written during an outage is no longer live when the outage ends.
        outbox.demoteLive();
        note(
            e instanceof IOException local
                ? "the journal cannot be read or marked: " + InputException.describe(local)
                : String.valueOf(e.getMessage()).replace(url + ": ", ""));
        pause = Math.min(LONGEST_RETRY_NANOS, Math.max(IDLE_NANOS, 2 * pause));
      }
    }
    link.disconnect();
  }

  private void resume() {
    resumedNanos = System.nanoTime();
    refusal = null;
    refusedTables.clear();
    outbox.resume();
  }

  private boolean sendTable() throws InterruptedException {
    for (TableStore.Entry entry :
        Optional.ofNullable(tables).map(TableStore::tables).orElse(List.of())) {
      String version = entry.time() + " " + entry.name();
      if (!outbox.hasDelivered(entry.name(), entry.time()) && !refusedTables.contains(version)) {
        String cause = link.send(entry);
        if (cause == null) {
          outbox.delivered(entry.name(), entry.time());
        } else {
          refusedTables.add(version);
          refused("the table '" + entry.name() + "': " + cause);
        }
        return true;
      }
    }
    return false;
  }

  private void refused(String cause) {
    if (refusal == null) {
      log.warn("{} refuses {}; it stays here, and is offered again in ten minutes", url, cause);
    }
    refusal = "the other hub refuses " + cause;
  }

  private void note(@Nullable String cause) {
    if (cause == null && outage != null) {
      log.audit(
          "forwarding to {} goes on, with {} waiting", url, Units.bytes(outbox.waiting().bytes()));
    } else if (cause != null && !cause.equals(outage) && !thread.isRetired()) {
      log.warn(
          "cannot forward to {}: {}; the data stays here, and the hub keeps trying", url, cause);
    }
    outage = cause;
  }

  @Override
  public Status status() {
    Outbox.Waiting waiting = outbox.waiting();
    String cause = outage;
    return new Status(
        url, waiting.bytes(), waiting.seconds(), link.sentBytes(), cause != null ? cause : refusal);
  }

  /** An outage does not make this hub unhealthy, since its purpose is to outlast outages. */
  @Override
  public @Nullable String problem() {
    return thread.problem();
  }

  @Deactivate
  void deactivate() throws InterruptedException {
    thread.retire();
    link.disconnect();
    thread.join(Duration.ofSeconds(1));
  }
}
