package dev.millrace.sdk;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.sdk.delivery.Outbox;
import dev.millrace.sdk.delivery.Sink;
import dev.millrace.sdk.delivery.Sinks;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Configures a {@link Recording}. The methods {@code connect}, {@code save}, {@code store} and
 * {@code forward} each add a sink, which is a place that the data goes to. A recording needs at
 * least one sink, and may have several. A builder is not thread-safe.
 */
public final class RecordingBuilder {
  private static final long MIN_BYTES = 64 << 10;

  private final String applicationId;
  private final List<Supplier<Sink>> sinks = new ArrayList<>();
  private String recordingId = UUID.randomUUID().toString();
  private WhenFull whenFull = WhenFull.WAIT;
  private long maxBytes = 100L << 20;
  private Duration patience = Duration.ofSeconds(10);
  private @Nullable String token;
  private Consumer<String> problems =
      message -> System.getLogger("dev.millrace.sdk").log(System.Logger.Level.WARNING, message);
  private boolean live;
  private boolean closeAtExit = true;
  private @Nullable Duration flushEvery;
  private @Nullable Long flushBytes;
  private @Nullable Long flushRows;
  private @Nullable Boolean logTime;
  private @Nullable Boolean logTick;

  RecordingBuilder(String applicationId) {
    this.applicationId = named("an application", applicationId);
  }

  private static String named(String what, @Nullable String id) {
    if (id == null || id.isEmpty()) {
      throw new IllegalArgumentException(what + " needs an id");
    }
    return Checks.name("the id of " + what, id);
  }

  /**
   * Sets the recording's id, which is random by default. Processes that use the same application id
   * and recording id log to one recording.
   */
  public RecordingBuilder recordingId(String id) {
    recordingId = named("a recording", id);
    return this;
  }

  /** Sends to the hub or Rerun server on this machine's default port, 9876. */
  public RecordingBuilder connect() {
    return connect(HubClients.DEFAULT_URL);
  }

  /**
   * Sends to a hub or to Rerun, which need not be running yet.
   *
   * @param url such as {@code rerun+http://127.0.0.1:9876/proxy}
   */
  public RecordingBuilder connect(String url) {
    return connect(url, null);
  }

  /**
   * Like {@link #connect(String)}, with your own certificates for a {@code rerun+https} URL.
   *
   * @param trusted a PEM file with the certificates to trust instead of the system's, or null
   */
  public RecordingBuilder connect(String url, @Nullable Path trusted) {
    HubUrl place;
    try {
      place = HubUrl.parse(url);
    } catch (HubException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    live = true;
    sinks.add(
        () ->
            Sinks.grpc(
                url,
                place,
                trusted,
                token != null ? token : checked(System.getenv(Access.VARIABLE)),
                maxBytes));
    return this;
  }

  /** Writes an .rrd file, and replaces any file at that path. */
  public RecordingBuilder save(Path file) {
    sinks.add(() -> Sinks.file(file));
    return this;
  }

  /**
   * Writes the .rrd format to a stream. Closing the recording flushes the stream, but does not
   * close it.
   */
  public RecordingBuilder save(OutputStream out) {
    sinks.add(() -> Sinks.stream(out));
    return this;
  }

  /**
   * Sends to the ingestion pipeline of this process. A plug-in gets the {@link Ingestor} as an OSGi
   * service.
   */
  public RecordingBuilder store(Ingestor ingestor) {
    live = true;
    sinks.add(() -> Sinks.ingestor(ingestor));
    return this;
  }

  /**
   * Writes to a store of your own, such as {@code new MemoryStore()}. The recording is the store's
   * only writer until the recording is closed.
   */
  public RecordingBuilder store(ChunkStore store) {
    live = true;
    sinks.add(() -> Sinks.store(store));
    return this;
  }

  /**
   * Passes each message to your code, on a thread of the SDK. If the receiver throws, it gets no
   * further messages.
   */
  public RecordingBuilder forward(Consumer<Message> receiver) {
    live = true;
    sinks.add(() -> Sinks.consumer(receiver));
    return this;
  }

  /**
   * Sets what a logging call does when {@link #maxBytesInFlight} is reached. The default is to
   * wait.
   */
  public RecordingBuilder whenFull(WhenFull choice) {
    whenFull = requireNonNull(choice);
    return this;
  }

  /**
   * Limits the data that has been logged and that a sink has not confirmed yet. The default is 100
   * MiB, and the minimum is 64 KiB. A single row that is larger than the limit still gets through.
   */
  public RecordingBuilder maxBytesInFlight(long bytes) {
    maxBytes = atLeast("maxBytesInFlight", bytes, MIN_BYTES);
    return this;
  }

  /**
   * Sets how long logging waits for a sink that confirms nothing while another sink works. After
   * that time, the stalled sink drops its oldest data, so that the others can go on. The default is
   * ten seconds.
   */
  public RecordingBuilder patience(Duration time) {
    patience = requireNonNull(time);
    return this;
  }

  /**
   * Sets how long a row may wait to be batched with others. The default comes from {@code
   * RERUN_FLUSH_TICK_SECS}. Without that variable it is 8 ms, or 200 ms if all sinks are files or
   * streams.
   */
  public RecordingBuilder flushEvery(Duration time) {
    atLeast("flushEvery", TimeUnit.NANOSECONDS.convert(time), 0);
    flushEvery = time;
    return this;
  }

  /**
   * Sends an entity's batched rows once they reach this size. The default is {@code
   * RERUN_FLUSH_NUM_BYTES}, or 1 MiB.
   */
  public RecordingBuilder flushBytes(long bytes) {
    flushBytes = atLeast("flushBytes", bytes, 0);
    return this;
  }

  /**
   * Sends an entity's batched rows once there are this many, so 1 turns batching off. The default
   * is {@code RERUN_FLUSH_NUM_ROWS}, or no limit.
   */
  public RecordingBuilder flushRows(long rows) {
    flushRows = atLeast("flushRows", rows, 0);
    return this;
  }

  /**
   * Sets whether each row gets the clock's time on the timeline {@code log_time}. This is on by
   * default, unless {@code RERUN_LOG_TIME} is 0.
   */
  public RecordingBuilder logTime(boolean on) {
    logTime = on;
    return this;
  }

  /**
   * Sets whether the rows are numbered on the timeline {@code log_tick}. This is off by default,
   * unless {@code RERUN_LOG_TICK} is 1.
   */
  public RecordingBuilder logTick(boolean on) {
    logTick = on;
    return this;
  }

  /**
   * Sets the listener for lost connections, refused messages and dropped rows. It gets one sentence
   * for each problem, usually on a sink's thread. By default, problems go to the {@link
   * System.Logger} named {@code dev.millrace.sdk}.
   */
  public RecordingBuilder onProblem(Consumer<String> listener) {
    problems = requireNonNull(listener);
    return this;
  }

  /**
   * Sets whether the recording is closed when the JVM exits, as it is by default. Turn this off if
   * a shutdown hook of your own needs to log.
   */
  public RecordingBuilder closeAtExit(boolean on) {
    closeAtExit = on;
    return this;
  }

  private static long atLeast(String setting, long value, long least) {
    if (value < least) {
      throw new IllegalArgumentException(setting + " must be at least " + least + ", not " + value);
    }
    return value;
  }

  /**
   * Starts the recording, without waiting for any server.
   *
   * @throws IllegalStateException if no sink was added
   * @throws UncheckedIOException if a file cannot be created, or a certificate cannot be read
   */
  public Recording open() {
    if (sinks.isEmpty()) {
      throw new IllegalStateException(
          "the recording has no sink; call connect, save or store first");
    }
    Environment variables = new Environment(System.getenv(), problems);
    Batching batching =
        new Batching(
            flushEvery != null
                ? TimeUnit.NANOSECONDS.convert(flushEvery)
                : variables.nanos("RERUN_FLUSH_TICK_SECS", live ? 8_000_000 : 200_000_000),
            flushBytes != null ? flushBytes : variables.size("RERUN_FLUSH_NUM_BYTES", 1 << 20),
            flushRows != null ? flushRows : variables.size("RERUN_FLUSH_NUM_ROWS", Long.MAX_VALUE),
            (int)
                Math.max(
                    1,
                    Math.min(
                        Integer.MAX_VALUE,
                        variables.size("RERUN_CHUNK_MAX_ROWS_IF_UNSORTED", 256))),
            maxBytes / 4);
    TimeContext.Shared clock =
        new TimeContext.Shared(
            logTime != null ? logTime : variables.flag("RERUN_LOG_TIME", true),
            logTick != null ? logTick : variables.flag("RERUN_LOG_TICK", false));
    Outbox outbox =
        new Outbox(
            Sinks.openAll(sinks), maxBytes - batching.maxOpenBytes(), whenFull, patience, problems);
    Recording recording =
        new Recording(StoreId.recording(applicationId, recordingId), outbox, batching, clock);
    recording.start(closeAtExit);
    outbox.start();
    return recording;
  }

  /**
   * Sets the access token to send to a hub. It needs the role {@code write}. The default is the
   * value of {@code MILLRACE_TOKEN}, if that is set.
   */
  public RecordingBuilder token(String text) {
    token = checked(requireNonNull(text));
    return this;
  }

  private static @Nullable String checked(@Nullable String token) {
    if (token != null && !token.strip().matches("[!-~]*")) {
      throw new IllegalArgumentException(
          "the token has spaces or other characters that no token has");
    }
    return token;
  }
}
