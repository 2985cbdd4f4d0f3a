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
 * Says where a {@link Recording} goes, and how. It takes any number of sinks, and needs at least
 * one. For one thread.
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

  /** By default it is random. Processes that give the same one log to one recording. */
  public RecordingBuilder recordingId(String id) {
    recordingId = named("a recording", id);
    return this;
  }

  /** Sends to the hub or the Rerun on this machine's usual port. */
  public RecordingBuilder connect() {
    return connect(HubClients.DEFAULT_URL);
  }

  /**
   * Sends to a hub or to Rerun, which need not be there yet. The URL is like {@code
   * rerun+http://127.0.0.1:9876/proxy}.
   */
  public RecordingBuilder connect(String url) {
    return connect(url, null);
  }

  /**
   * Likewise, and for {@code rerun+https} trusts the certificates in a PEM file instead of the
   * system's.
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

  /** Writes an .rrd file, in place of any that is there. */
  public RecordingBuilder save(Path file) {
    sinks.add(() -> Sinks.file(file));
    return this;
  }

  /** Writes an .rrd stream. Closing the recording flushes it, and leaves it open. */
  public RecordingBuilder save(OutputStream out) {
    sinks.add(() -> Sinks.stream(out));
    return this;
  }

  /** Stores in this process, through the pipeline that a plug-in gets as a service. */
  public RecordingBuilder store(Ingestor ingestor) {
    live = true;
    sinks.add(() -> Sinks.ingestor(ingestor));
    return this;
  }

  /**
   * Stores in a store of your own, such as {@code new MemoryStore()}, as its one writer until the
   * recording is closed.
   */
  public RecordingBuilder store(ChunkStore store) {
    live = true;
    sinks.add(() -> Sinks.store(store));
    return this;
  }

  /** Hands each message to your code, on a thread of its own. If that throws, it gets no more. */
  public RecordingBuilder forward(Consumer<Message> receiver) {
    live = true;
    sinks.add(() -> Sinks.consumer(receiver));
    return this;
  }

  /** What happens when {@link #maxBytesInFlight} is reached. The default is to wait. */
  public RecordingBuilder whenFull(WhenFull choice) {
    whenFull = requireNonNull(choice);
    return this;
  }

  /**
   * The most that is logged and not yet confirmed by a sink. The default is 100 MiB. One larger row
   * still gets through.
   */
  public RecordingBuilder maxBytesInFlight(long bytes) {
    maxBytes = atLeast("maxBytesInFlight", bytes, MIN_BYTES);
    return this;
  }

  /**
   * How long logging waits for a sink that confirms nothing, if another sink works. After that this
   * one alone drops its oldest data. The default is ten seconds.
   */
  public RecordingBuilder patience(Duration time) {
    patience = requireNonNull(time);
    return this;
  }

  /**
   * The longest that a row waits for others. The default is {@code RERUN_FLUSH_TICK_SECS}, or 8 ms,
   * or with only files 200 ms.
   */
  public RecordingBuilder flushEvery(Duration time) {
    atLeast("flushEvery", TimeUnit.NANOSECONDS.convert(time), 0);
    flushEvery = time;
    return this;
  }

  /**
   * An entity's rows leave when they have this size. The default is {@code RERUN_FLUSH_NUM_BYTES},
   * or 1 MiB.
   */
  public RecordingBuilder flushBytes(long bytes) {
    flushBytes = atLeast("flushBytes", bytes, 0);
    return this;
  }

  /**
   * An entity's rows leave when they are so many; 1 turns batching off. The default is {@code
   * RERUN_FLUSH_NUM_ROWS}, or no limit.
   */
  public RecordingBuilder flushRows(long rows) {
    flushRows = atLeast("flushRows", rows, 0);
    return this;
  }

  /**
   * Whether logged rows get the clock's time as {@code log_time}. They do, unless {@code
   * RERUN_LOG_TIME} is 0.
   */
  public RecordingBuilder logTime(boolean on) {
    logTime = on;
    return this;
  }

  /**
   * Whether logged rows are numbered on {@code log_tick}. They are not, unless {@code
   * RERUN_LOG_TICK} is 1.
   */
  public RecordingBuilder logTick(boolean on) {
    logTick = on;
    return this;
  }

  /**
   * Who hears of lost connections, refusals and dropped data, a sentence each, on the sinks'
   * threads. By default that is the {@link System.Logger} {@code dev.millrace.sdk}.
   */
  public RecordingBuilder onProblem(Consumer<String> listener) {
    problems = requireNonNull(listener);
    return this;
  }

  /**
   * Whether the recording is closed when the JVM exits, as it is by default. Turn it off to log
   * from a shutdown hook of your own.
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
   * Starts the recording. It waits for no server.
   *
   * @throws UncheckedIOException if a file cannot be created, or a certificate cannot be read
   */
  public Recording open() {
    if (sinks.isEmpty()) {
      throw new IllegalStateException(
          "the recording goes nowhere; call connect, save or store first");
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
   * The token that a hub is shown, which needs the role write. By default it is the one in {@code
   * MILLRACE_TOKEN}, if any.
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
