package dev.millrace.sdk;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.sdk.delivery.Outbox;
import dev.millrace.sdk.delivery.Parcel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Logs to one recording. Any thread may use it, and each has times of its own.
 *
 * <pre>{@code
 * try (var rec = Recording.builder("my_robot").connect().save(path).open()) {
 *   rec.setSequence("frame", 42);
 *   rec.log("arm/angle", Scalars.of(0.5));
 * }
 * }</pre>
 *
 * <p>A call copies its data and returns. Encoding and sending happen on other threads, whose
 * trouble never becomes an exception here: {@link #flush} and {@link #status} tell of it. A wrong
 * argument is an {@link IllegalArgumentException}, and logs nothing.
 */
public final class Recording implements AutoCloseable {
  private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(5);
  private static final String PROPERTIES = EntityPath.PROPERTIES.toString();

  private final StoreId id;
  private final Outbox outbox;
  private final Batcher batcher;
  private final ThreadLocal<TimeContext> times;
  private final Thread closeAtExit = new Thread(this::close, "millrace-sdk-exit");

  Recording(StoreId id, Outbox outbox, Batching batching, TimeContext.Shared clock) {
    this.id = id;
    this.outbox = outbox;
    this.batcher = new Batcher(id, batching, outbox);
    this.times = ThreadLocal.withInitial(() -> new TimeContext(clock));
  }

  /** Starts describing a recording of an application. A viewer keeps one layout per application. */
  public static RecordingBuilder builder(String applicationId) {
    return new RecordingBuilder(applicationId);
  }

  void start(boolean closesAtExit) {
    outbox.add(Parcel.of(Message.SetStoreInfo.of(id)));
    logStatic(PROPERTIES, RecordingInfo.startedAt(Instant.now()));
    batcher.start();
    try {
      if (closesAtExit) {
        Runtime.getRuntime().addShutdownHook(closeAtExit);
      }
    } catch (IllegalStateException exitingAlready) {
      return;
    }
  }

  public StoreId id() {
    return id;
  }

  /** Sets this thread's position on a timeline that counts, such as frames. */
  public void setSequence(String timeline, long value) {
    times.get().set(timeline, TimeType.SEQUENCE, value);
  }

  /** Sets this thread's time on a timeline that runs from some start. */
  public void setDuration(String timeline, Duration time) {
    setDurationNanos(timeline, TimeContext.nanos(timeline, time.getSeconds(), time.getNano()));
  }

  public void setDurationNanos(String timeline, long nanos) {
    times.get().set(timeline, TimeType.DURATION, nanos);
  }

  /** Sets this thread's time on a timeline of dates. */
  public void setTimestamp(String timeline, Instant time) {
    setTimestampNanos(timeline, TimeContext.nanos(timeline, time.getEpochSecond(), time.getNano()));
  }

  public void setTimestampNanos(String timeline, long nanosSince1970) {
    times.get().set(timeline, TimeType.TIMESTAMP, nanosSince1970);
  }

  /** Takes this thread off a timeline. */
  public void disableTimeline(String timeline) {
    times.get().remove(timeline);
  }

  /** Takes this thread off all the timelines that it has set. */
  public void resetTime() {
    times.remove();
  }

  /**
   * Logs one row at this thread's times. With none, and with {@code log_time} off, it is static.
   */
  public void log(String entity, Components components) {
    batcher.log(entity, Components.checked(entity, components), times.get());
  }

  /** Logs several archetypes or components as one row. */
  public void log(String entity, Components... parts) {
    log(entity, Components.join(entity, parts));
  }

  /**
   * Logs data that holds at all times, in place of any earlier static values of these components.
   */
  public void logStatic(String entity, Components... parts) {
    batcher.log(
        entity, Components.checked(entity, Components.join(entity, parts)), TimeContext.STATIC);
  }

  /** The name that a viewer shows. */
  public void setName(String name) {
    logStatic(PROPERTIES, RecordingInfo.named(name));
  }

  /** Describes the recording as a whole. */
  public void sendProperty(String name, Components... values) {
    if (name == null || name.isEmpty()) {
      throw new IllegalArgumentException("a property needs a name");
    }
    logStatic(EntityPath.PROPERTIES.child(name).toString(), values);
  }

  /**
   * Logs many rows at once, at these times and no others. Each component has one instance per row,
   * unless it is {@link Components#split}. They pass by the batching.
   */
  public void sendColumns(String entity, Times rows, Components... columns) {
    batcher.send(ColumnChunks.of(entity, rows, columns));
  }

  /**
   * Converts a table, with each of these columns as a timeline: {@code COLUMN}, or {@code
   * COLUMN:UNIT} with s, ms, us or ns.
   */
  public void sendDataframe(TableReader table, String... indexes) {
    sendDataframe(
        table,
        new ConversionOptions(List.of(indexes), false, false, false, null, null, false, List.of()));
  }

  /**
   * Converts a table as {@code millrace convert} does, and leaves it open. If a row is wrong, the
   * batches before it are logged.
   */
  public void sendDataframe(TableReader table, ConversionOptions options) {
    try {
      new Conversion(table, "the dataframe", "dataframe", id, options, note -> {})
          .withoutStoreInfo()
          .forEach(message -> batcher.send(((Message.AddChunk) message).chunk()));
    } catch (MillraceException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /**
   * Sends all that was logged before, by any thread, and waits for every sink's receipt. The answer
   * is the worst of theirs.
   */
  public Delivery flush(Duration timeout) {
    batcher.sealAll();
    return outbox.flush(timeout);
  }

  /** How each sink stands, in the order in which they were added. */
  public List<SinkStatus> status() {
    return outbox.status();
  }

  /**
   * Flushes and ends, within the time given. What is not delivered by then, or is logged
   * afterwards, is dropped and counted.
   */
  public Delivery close(Duration timeout) {
    return end(timeout, false);
  }

  /**
   * Likewise, for as long as the sinks make progress, and five seconds more. This also happens when
   * the JVM exits.
   */
  @Override
  public void close() {
    end(CLOSE_PATIENCE, true);
  }

  private Delivery end(Duration timeout, boolean whileProgressing) {
    batcher.close();
    Delivery outcome = outbox.close(timeout, whileProgressing);
    try {
      Runtime.getRuntime().removeShutdownHook(closeAtExit);
    } catch (IllegalStateException exiting) {
      return outcome;
    }
    return outcome;
  }
}
