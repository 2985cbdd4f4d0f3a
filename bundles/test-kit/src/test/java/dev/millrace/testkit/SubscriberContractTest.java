package dev.millrace.testkit;

import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.subscribe.DerivedLog;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberContext;
import dev.millrace.api.subscribe.SubscriberProperties;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each fault that a subscriber may have is caught by the check that is meant for it. */
class SubscriberContractTest {
  enum Fault {
    NONE,
    BAD_PROPERTY,
    WANTS_NOTHING,
    NEEDS_A_TIMELINE,
    FIRST_EVENT_ONLY,
    LOGS_PER_CALL,
    COUNTS_CHUNKS,
    IGNORES_DELETIONS,
    EMPTY_RESET,
    NO_RESET,
    READING_CLEARS
  }

  @Test
  void catchesAPropertyOutOfRange() {
    assertCaught(Fault.BAD_PROPERTY, SubscriberContract::hasValidProperties, "queue_bytes");
  }

  @Test
  void catchesASampleThatNeverArrives() {
    assertCaught(
        Fault.WANTS_NOTHING,
        SubscriberContract::takesAdditionsEvictionsAndDrops,
        "override sampleMessages()");
  }

  @Test
  void catchesAFailureOnStaticData() {
    assertCaught(
        Fault.NEEDS_A_TIMELINE, SubscriberContract::takesAdditionsEvictionsAndDrops, "with seed 1");
  }

  @Test
  void catchesSkippedEvents() {
    assertCaught(
        Fault.FIRST_EVENT_ONLY,
        SubscriberContract::givesTheSameResultHoweverEventsAreBatched,
        "the table depends");
  }

  @Test
  void catchesARowLoggedForEachCall() {
    assertCaught(
        Fault.LOGS_PER_CALL,
        SubscriberContract::givesTheSameResultHoweverEventsAreBatched,
        "the logged rows depend");
  }

  @Test
  void catchesADependenceOnChunking() {
    assertCaught(
        Fault.COUNTS_CHUNKS,
        SubscriberContract::givesTheSameTableWhenItStartsLate,
        "started afterwards");
  }

  @Test
  void catchesIgnoredDeletions() {
    assertCaught(
        Fault.IGNORES_DELETIONS,
        SubscriberContract::forgetsRecordingsThatAreDropped,
        "were dropped");
  }

  @Test
  void catchesAnEmptyReset() {
    assertCaught(Fault.EMPTY_RESET, SubscriberContract::startsAfreshAfterAReset, "left some state");
  }

  @Test
  void catchesAResyncWithoutAReset() {
    assertCaught(
        Fault.NO_RESET, SubscriberContract::startsAfreshAfterAReset, "must implement reset()");
  }

  @Test
  void catchesATableThatReadingClears() {
    assertCaught(
        Fault.READING_CLEARS,
        SubscriberContract::isUnchangedByReaders,
        "reading the table changed it");
  }

  private static void assertCaught(
      Fault fault, Checks.Check<SubscriberContract> check, String message) {
    Checks.assertTellsApart(check, suite(Fault.NONE), suite(fault), message);
  }

  private static SubscriberContract suite(Fault fault) {
    return new SubscriberContract() {
      @Override
      protected StoreSubscriber newSubscriber() {
        return switch (fault) {
          case BAD_PROPERTY -> new BadProperty();
          case WANTS_NOTHING -> new WantsNothing();
          case NO_RESET -> new NoReset();
          default -> new Counter(fault);
        };
      }
    };
  }

  @SubscriberProperties(name = "bad", queue_bytes = 0)
  private static final class BadProperty extends Counter {}

  @SubscriberProperties(name = "picky", entities = "/elsewhere/**")
  private static final class WantsNothing extends Counter {}

  @SubscriberProperties(name = "resync", when_behind = SubscriberProperties.RESYNC)
  private static final class NoReset implements StoreSubscriber {
    @Override
    public void onEvents(List<StoreEvent> events) {}
  }

  /** Counts the rows that have times. */
  @SubscriberProperties(name = "counter")
  private static class Counter implements StoreSubscriber {
    private final Fault fault;
    private DerivedLog log;
    private long rows;

    Counter() {
      this(Fault.NONE);
    }

    Counter(Fault fault) {
      this.fault = fault;
    }

    @Override
    public void start(SubscriberContext context) {
      log = context.openLog();
    }

    @Override
    public void onEvents(List<StoreEvent> events) {
      if (fault == Fault.LOGS_PER_CALL) {
        log.log(events.get(0).store(), events.get(0).chunk());
      }
      for (StoreEvent event : fault == Fault.FIRST_EVENT_ONLY ? events.subList(0, 1) : events) {
        if (!event.chunk().isStatic()) {
          int sign = event.isAddition() ? 1 : fault == Fault.IGNORES_DELETIONS ? 0 : -1;
          rows += (long) sign * (fault == Fault.COUNTS_CHUNKS ? 1 : event.chunk().rowCount());
        } else if (fault == Fault.NEEDS_A_TIMELINE) {
          throw new IndexOutOfBoundsException("there is no timeline");
        }
      }
    }

    @Override
    public void reset() {
      rows = fault == Fault.EMPTY_RESET ? rows : 0;
    }

    @Override
    public StateTable table(Map<String, String> options) {
      StateTable table = StateTable.builder().integers("rows").row(rows).build();
      rows = fault == Fault.READING_CLEARS ? 0 : rows;
      return table;
    }
  }
}
