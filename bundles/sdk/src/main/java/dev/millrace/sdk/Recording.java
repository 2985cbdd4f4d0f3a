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
 * Logs to one recording. Any thread may use it, and each thread has its own current times.
 *
 * <pre>{@code
 * try (var rec = Recording.builder("my_robot").connect().save(path).open()) {
 *   rec.setSequence("frame", 42);
 *   rec.log("arm/angle", Scalars.of(0.5));
 * }
 * }</pre>
 *
 * <p>A logging call copies its data and returns. Other threads encode the data, and send it to the
 * sinks, which are the servers, files and stores that the builder was given. A problem with a sink
 * never makes a call throw: {@link #flush} and {@link #status} report it. A wrong argument throws
 * an {@link IllegalArgumentException}, and nothing is logged.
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

  /**
   * Returns a builder for a new recording.
   *
   * @param applicationId names the program or the kind of recording. A viewer keeps one layout per
   *     application.
   */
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

  /** Sets this thread's time on a timeline that counts steps, such as frames. */
  public void setSequence(String timeline, long value) {
    times.get().set(timeline, TimeType.SEQUENCE, value);
  }

  /** Sets this thread's time on a timeline that measures the time since some start. */
  public void setDuration(String timeline, Duration time) {
    setDurationNanos(timeline, TimeContext.nanos(timeline, time.getSeconds(), time.getNano()));
  }

  /** Like {@link #setDuration}, in nanoseconds. */
  public void setDurationNanos(String timeline, long nanos) {
    times.get().set(timeline, TimeType.DURATION, nanos);
  }

  /** Sets this thread's time on a timeline of dates. */
  public void setTimestamp(String timeline, Instant time) {
    setTimestampNanos(timeline, TimeContext.nanos(timeline, time.getEpochSecond(), time.getNano()));
  }

  /** Like {@link #setTimestamp}, in nanoseconds since 1970 UTC. */
  public void setTimestampNanos(String timeline, long nanosSince1970) {
    times.get().set(timeline, TimeType.TIMESTAMP, nanosSince1970);
  }

  /** Leaves a timeline out of the rows that this thread logs from now on. */
  public void disableTimeline(String timeline) {
    times.get().remove(timeline);
  }

  /**
   * Forgets all the times that this thread has set. Its later rows have only the automatic
   * timelines, such as {@code log_time}.
   */
  public void resetTime() {
    times.remove();
  }

  /**
   * Logs one row at this thread's current times. If the thread has set no time and the automatic
   * timelines are off, the row is static.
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

  /** Sets the name that a viewer shows for the recording. */
  public void setName(String name) {
    logStatic(PROPERTIES, RecordingInfo.named(name));
  }

  /**
   * Sets a property, which is a static value that describes the whole recording, such as the
   * robot's name.
   */
  public void sendProperty(String name, Components... values) {
    if (name == null || name.isEmpty()) {
      throw new IllegalArgumentException("a property needs a name");
    }
    logStatic(EntityPath.PROPERTIES.child(name).toString(), values);
  }

  /**
   * Logs many rows at once. The rows get only the given times, and neither this thread's times nor
   * {@code log_time}. Each row gets one instance of each component, unless {@link Components#split}
   * says otherwise. The rows go to the sinks without waiting to be batched.
   */
  public void sendColumns(String entity, Times rows, Components... columns) {
    batcher.send(ColumnChunks.of(entity, rows, columns));
  }

  /**
   * Converts a table to rows and logs them. The table is left open.
   *
   * @param indexes the columns that become timelines, each as {@code COLUMN} or {@code
   *     COLUMN:UNIT}, where the unit is s, ms, us or ns
   */
  public void sendDataframe(TableReader table, String... indexes) {
    sendDataframe(
        table,
        new ConversionOptions(List.of(indexes), false, false, false, null, null, false, List.of()));
  }

  /**
   * Converts a table as {@code millrace convert} does, and logs the rows. The table is left open.
   * If a row is wrong, this throws an {@link IllegalArgumentException}, and the table's earlier
   * batches stay logged.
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
   * Sends everything that any thread has logged so far, and waits until every sink has confirmed it
   * or the timeout has passed. Returns the worst of the sinks' results.
   */
  public Delivery flush(Duration timeout) {
    batcher.sealAll();
    return outbox.flush(timeout);
  }

  /** Returns the status of each sink, in the order in which the builder was given them. */
  public List<SinkStatus> status() {
    return outbox.status();
  }

  /**
   * Flushes and closes the recording, waiting no longer than the timeout. Rows that are not
   * delivered by then, or are logged afterwards, are dropped and counted in {@link #status}.
   */
  public Delivery close(Duration timeout) {
    return end(timeout, false);
  }

  /**
   * Flushes and closes the recording. It waits for as long as the sinks make progress, and gives up
   * after five seconds without any. By default this also happens when the JVM exits.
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
