package dev.millrace.hub;

import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.text.Units;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Deletes the recordings that have had no data for a while. */
@Component(
    configurationPid = Hub.RETENTION,
    configurationPolicy = ConfigurationPolicy.REQUIRE,
    immediate = true)
@Designate(ocd = Retention.Settings.class)
public final class Retention implements Health {
  private static final long LEAST_PAUSE_MILLIS = 200;
  private static final long LONGEST_PAUSE_MILLIS = 30_000;

  /**
   * Each step rewrites the manifest once, and holds the writers back while it checks its stores.
   */
  private static final int MOST_AT_ONCE = 250;

  /** The configuration of retention. */
  @ObjectClassDefinition(name = "Millrace retention", description = "Deletes old recordings.")
  public @interface Settings {
    @AttributeDefinition(
        description = "How long a recording stays after its last data has arrived; 0 for ever.",
        min = "0")
    long seconds() default 0;
  }

  private final RunningHub hub;
  private final Logger log;
  private final VitalThread thread =
      new VitalThread("millrace-retention", "deletes old recordings", this::run);
  private final Set<StoreId> unreadable = new HashSet<>();
  private volatile long seconds;

  @Activate
  public Retention(
      Settings settings,
      @Reference RunningHub hub,
      @Reference(service = LoggerFactory.class) Logger log) {
    this.hub = hub;
    this.log = log;
    this.seconds = settings.seconds();
    thread.start();
  }

  @Modified
  void modified(Settings settings) {
    seconds = settings.seconds();
    thread.wake();
  }

  private void run() throws InterruptedException {
    String reported = null;
    while (!thread.isRetired()) {
      long age = seconds;
      try {
        if (age > 0 && hub.journal != null && hub.isReady()) {
          expire(hub.journal, age);
        }
      } catch (IngestClosedException replacedOrStopping) {
        // The next pass finds the next pipeline.
      } catch (MillraceException e) {
        if (!Objects.equals(e.getMessage(), reported)) {
          log.warn("retention has failed, and will be tried again: {}", e.getMessage());
        }
        reported = e.getMessage();
      }
      long pause =
          !hub.isReady()
              ? 0
              : age == 0 ? LONGEST_PAUSE_MILLIS : Math.min(LONGEST_PAUSE_MILLIS, 50 * age);
      thread.pause(TimeUnit.MILLISECONDS.toNanos(Math.max(LEAST_PAUSE_MILLIS, pause)));
    }
  }

  private void expire(Journal journal, long age) throws InterruptedException {
    Instant cutoff = Instant.now().minusSeconds(age);
    Predicate<StoreId> isDue = store -> age == seconds && mayExpire(journal, store, cutoff);
    Map<StoreId, Long> rows = new LinkedHashMap<>();
    journal.stores().forEach(store -> rows.put(store.id(), store.rows()));
    // The hub tests again while writers wait, so this test spares them that for most stores.
    List<StoreId> due = rows.keySet().stream().filter(isDue).toList();
    for (int from = 0; from < due.size() && !thread.isRetired(); from += MOST_AT_ONCE) {
      List<StoreId> expired =
          hub.expire(due.subList(from, Math.min(due.size(), from + MOST_AT_ONCE)), isDue);
      // Until the manifest has the deletions, a crash would undo them.
      String verb = journal.awaitDrops() ? "deleted" : "is deleting";
      for (StoreId store : expired) {
        log.audit(
            "retention {} the recording {}, with {}: it had no data since before {}",
            verb,
            store,
            Units.count(rows.getOrDefault(store, 0L), "row"),
            cutoff.truncatedTo(ChronoUnit.SECONDS));
      }
    }
  }

  /** A recording whose tags cannot be read never expires, since it may be tagged keep=true. */
  private boolean mayExpire(Journal journal, StoreId store, Instant cutoff) {
    try {
      return journal.mayExpire(store, cutoff);
    } catch (MillraceException e) {
      if (unreadable.add(store)) {
        log.warn(
            "retention leaves {} alone, since its tags cannot be read: {}", store, e.getMessage());
      }
      return false;
    }
  }

  @Override
  public @Nullable String problem() {
    return thread.problem();
  }

  @Deactivate
  void deactivate() {
    thread.retire();
  }
}
