package dev.millrace.testkit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.api.store.Message;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.chunk.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What every {@link StoreSubscriber} must do. Extend this class in a test, and implement {@link
 * #newSubscriber}.
 *
 * <p>The suite cannot know what a subscriber computes. It therefore brings several instances to the
 * same store by different routes, and checks that their tables agree, in any order of rows. Use
 * {@link SubscriberHarness} to test the values themselves.
 */
@Timeout(120)
public abstract class SubscriberContract {
  private static final int SEEDS = 4;
  private static final int MESSAGES_PER_COMMIT = 10;

  /** Returns a new instance of the subscriber, with its configuration. */
  protected abstract StoreSubscriber newSubscriber();

  /**
   * The messages that the suite sends. By default they have scalars and lines of text, under {@code
   * /arm} and {@code /log}. Override this if the subscriber wants other entities or components.
   *
   * @param random seeded, so that a failure can be repeated
   */
  protected List<Message> sampleMessages(Random random) {
    return SampleTraffic.messages(random);
  }

  /**
   * Whether the subscriber's table depends only on what the store holds now. Return false if the
   * table also reflects history, such as rows that were deleted or the order of arrival. The suite
   * then skips the checks that compare different histories.
   */
  protected boolean tableMirrorsTheStore() {
    return true;
  }

  /** A hub refuses a subscriber whose properties are out of range. */
  @Test
  public void hasValidProperties() {
    SubscriberProperties properties =
        newSubscriber().getClass().getAnnotation(SubscriberProperties.class);
    assumeTrue(properties != null, "the subscriber has the default properties");
    requireNonNull(properties);
    assertFalse(properties.name().isBlank(), "the subscriber's name is blank");
    assertTrue(
        Stream.of(SubscriberProperties.HOLD, SubscriberProperties.RESYNC)
            .anyMatch(properties.when_behind()::equalsIgnoreCase),
        "when_behind must be hold or resync");
    assertTrue(properties.queue_bytes() > 0, "queue_bytes must be above 0");
    assertTrue(properties.timeout_millis() > 0, "timeout_millis must be above 0");
  }

  /** A hub cuts off a subscriber that throws, whichever change caused it. */
  @Test
  public void takesAdditionsEvictionsAndDrops() {
    forEachSample(
        messages -> {
          StoreSubscriber subscriber = newSubscriber();
          SubscriberHarness harness = SubscriberHarness.start(subscriber);
          List<Runnable> steps =
              List.of(
                  () -> send(harness, messages),
                  () -> harness.evictOldRows(0),
                  () -> dropAll(harness),
                  () -> send(harness, messages));
          for (Runnable step : steps) {
            step.run();
            harness.rows(Map.of());
            assertTrue(subscriber.heapBytes() >= 0, "heapBytes() is negative");
          }
          assertTrue(
              harness.deliveredEvents() > 0,
              "the subscriber's filters let none of the sample through; override sampleMessages()");
        });
  }

  /** How many events share a call depends on the load, so the result must not depend on it. */
  @Test
  public void givesTheSameResultHoweverEventsAreBatched() {
    forEachSample(
        messages -> {
          SubscriberHarness singly = new SubscriberHarness(newSubscriber(), 1).begin();
          send(singly, messages);
          SubscriberHarness batched = following(messages);
          assertEquals(
              table(singly), table(batched), "the table depends on how many events share a call");
          assertEquals(
              logged(singly),
              logged(batched),
              "the logged rows depend on how many events share a call");
        });
  }

  /** A subscriber that is installed late gets compacted chunks, and none of the replaced cells. */
  @Test
  public void givesTheSameTableWhenItStartsLate() {
    assumeTrue(tableMirrorsTheStore(), "the table depends on history");
    forEachSample(
        messages ->
            assertEquals(
                table(SubscriberHarness.startAfter(messages, newSubscriber())),
                table(following(messages)),
                "a subscriber that followed every change differs from one that started afterwards"));
  }

  /** A dropped recording arrives as deletions, which may be cut differently from its additions. */
  @Test
  public void forgetsRecordingsThatAreDropped() {
    assumeTrue(tableMirrorsTheStore(), "the table depends on history");
    forEachSample(
        messages -> {
          SubscriberHarness harness = following(messages);
          harness.evictOldRows(harness.snapshot().historyBytes() / 2);
          dropAll(harness);
          assertEquals(
              table(following(List.of())),
              table(harness),
              "the table still reflects recordings that were dropped");
        });
  }

  /**
   * After a reset the subscriber gets all that is stored again. A subscriber may do without {@link
   * StoreSubscriber#reset} unless it asks to be resynchronised, but it then cannot resume after a
   * pause.
   */
  @Test
  public void startsAfreshAfterAReset() throws NoSuchMethodException {
    Class<?> type = newSubscriber().getClass();
    if (type.getMethod("reset").getDeclaringClass().equals(StoreSubscriber.class)) {
      SubscriberProperties properties = type.getAnnotation(SubscriberProperties.class);
      assertFalse(
          properties != null
              && properties.when_behind().equalsIgnoreCase(SubscriberProperties.RESYNC),
          "a subscriber that asks to be resynchronised must implement reset()");
      abort("the subscriber has no reset()");
    }
    forEachSample(
        messages -> {
          SubscriberHarness fresh = SubscriberHarness.startAfter(messages, newSubscriber());
          SubscriberHarness reset = following(messages);
          int loggedBefore = reset.logged().size();
          reset.resync();
          if (tableMirrorsTheStore()) {
            assertEquals(table(fresh), table(reset), "reset() left some state behind");
          }
          assertEquals(
              logged(fresh),
              describe(reset.logged().subList(loggedBefore, reset.logged().size())),
              "after reset() the subscriber logs other rows than a new instance does");
        });
  }

  /** Any user may read the table at any time, and may give wrong options. */
  @Test
  public void isUnchangedByReaders() {
    forEachSample(
        messages -> {
          SubscriberHarness read = SubscriberHarness.start(newSubscriber());
          for (List<Message> commit : commits(messages)) {
            read.send(commit);
            read.rows(Map.of());
            readWithAWrongOption(read);
          }
          assertEquals(table(following(messages)), table(read), "reading the table changed it");
        });
  }

  private static void readWithAWrongOption(SubscriberHarness harness) {
    try {
      harness.rows(Map.of("no-such-option", "?"));
    } catch (IllegalArgumentException refusal) {
      assertNotNull(refusal.getMessage(), "the refusal of an option has no message for the user");
    }
  }

  private void forEachSample(Consumer<List<Message>> check) {
    for (int seed = 1; seed <= SEEDS; seed++) {
      try {
        check.accept(sampleMessages(new Random(seed)));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("with seed " + seed + ": " + e, e);
      }
    }
  }

  private SubscriberHarness following(List<Message> messages) {
    SubscriberHarness harness = SubscriberHarness.start(newSubscriber());
    send(harness, messages);
    return harness;
  }

  private static void send(SubscriberHarness harness, List<Message> messages) {
    commits(messages).forEach(harness::send);
  }

  private static List<List<Message>> commits(List<Message> messages) {
    List<List<Message>> commits = new ArrayList<>();
    for (int from = 0; from < messages.size(); from += MESSAGES_PER_COMMIT) {
      commits.add(messages.subList(from, Math.min(messages.size(), from + MESSAGES_PER_COMMIT)));
    }
    return commits;
  }

  private static void dropAll(SubscriberHarness harness) {
    harness.snapshot().stores().forEach(view -> harness.send(new Message.DropStore(view.id())));
  }

  /** Each row with the number of times that it occurs. */
  private static Map<List<@Nullable Object>, Integer> table(SubscriberHarness harness) {
    Map<List<@Nullable Object>, Integer> counts = new LinkedHashMap<>();
    harness.rows(Map.of()).forEach(row -> counts.merge(row, 1, Integer::sum));
    return counts;
  }

  private static List<String> logged(SubscriberHarness harness) {
    return describe(harness.logged());
  }

  /** One line for each logged row, without its id, which a hub replaces. */
  private static List<String> describe(List<Message.AddChunk> logged) {
    List<String> lines = new ArrayList<>();
    for (Message.AddChunk message : logged) {
      for (int index = 0; index < message.chunk().rowCount(); index++) {
        Row row = message.chunk().row(index);
        lines.add(
            message.store()
                + " "
                + message.chunk().entity()
                + " "
                + row.times()
                + " "
                + row.cells());
      }
    }
    Collections.sort(lines);
    return lines;
  }
}
