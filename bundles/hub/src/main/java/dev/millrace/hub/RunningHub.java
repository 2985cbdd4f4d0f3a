package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestClosedException;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Latencies;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.hub.net.Listener;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubSettings;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.hub.LocalAccess;
import dev.millrace.internal.hub.PluginHost;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.journal.Journals;
import dev.millrace.internal.log.Log;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCallHandler;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One hub, from its start to its stop. */
final class RunningHub implements Hub {
  private static final long TICK_MILLIS = 250;

  private static final int TICKS_OF_LATENCY = 40;

  /** A client that has sent nothing for this long has nothing on its way. */
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  private final HubContext hub;
  private final Listener listener;
  private final Calls calls;
  private final LocalAccess access;
  private final InetSocketAddress address;
  private final AtomicLong skippedRows = new AtomicLong();
  private final CompletableFuture<IngestStats> ready = new CompletableFuture<>();
  private final long startNanos = System.nanoTime();

  /** Loads each new engine, one after the other. */
  private final ExecutorService loader =
      Executors.newSingleThreadExecutor(Calls.daemons("millrace-loader"));

  private final VitalThread watcher =
      new VitalThread("millrace-hub", "watches the hub", this::watch);

  /** Readings of the current engine, oldest first. Guarded by itself. */
  private final Deque<Latencies> latencies = new ArrayDeque<>();

  private volatile @Nullable AdminToken token;
  private volatile @Nullable Engine offered;
  private volatile @Nullable IngestSettings lastSettings;
  private volatile long lastCommit;
  private volatile boolean stopped;

  RunningHub(
      HubSettings settings,
      @Nullable Journals journals,
      TableStore.Provider tables,
      PluginHost plugins,
      Log output) {
    HubLog log = new HubLog(output);
    hub = new HubContext(settings, log);
    listener = new Listener(settings, hub.limits(), log::refusedClient);
    calls = new Calls(hub.limits(), log);
    boolean started = false;
    try {
      Administration admin = new Administration(hub, plugins);
      Map<MethodDescriptor<InputStream, InputStream>, ServerCallHandler<InputStream, InputStream>>
          routes =
              new Routes(hub, calls, () -> requireNonNull(token))
                  .all(admin, skippedRows, request -> status());
      access = new Access(hub, admin, routes, () -> requireNonNull(token));
      address = listener.start(routes);
      token = AdminToken.in(settings.storage().directory());
      if (journals != null) {
        hub.setJournal(journals.open(settings.storage(), log));
      }
      hub.setTables(
          tables.open(
              journals == null ? null : settings.storage().directory().resolve("tables"),
              hub.memory().tables(),
              bytes ->
                  Optional.ofNullable(offered).ifPresent(engine -> engine.memory().reserve(bytes)),
              log));
      started = true;
    } finally {
      if (!started) {
        hub.gate().close();
        listener.stop();
      }
    }
    watcher.start();
  }

  /** Loads the journal into a new engine, on another thread, and then lets the calls at it. */
  void attach(Engine engine) {
    offered = engine;
    loader.execute(
        () -> {
          try {
            load(engine);
          } catch (IngestClosedException | InterruptedException replacedOrStopped) {
            return;
          } catch (RuntimeException | Error e) {
            hub.failure()
                .complete(
                    "the journal cannot be loaded: "
                        + (e instanceof StoreFullException || e instanceof OutOfMemoryError
                            ? "it needs a larger --memory-limit"
                            : e instanceof MillraceException ? e.getMessage() : e));
          }
        });
  }

  private void load(Engine engine) throws InterruptedException {
    IngestSettings settings =
        Objects.requireNonNullElseGet(lastSettings, engine.ingestor()::settings);
    engine.ingestor().configure(settings.withQueueBytesUpTo(hub.memory().queues() / 4));
    engine.memory().reserve(hub.tables().bytes());
    engine.memory().set(hub.memory());
    Journal journal = hub.journal();
    IngestStats loaded = journal == null ? IngestStats.NONE : journal.restore(engine.ingestor());
    synchronized (this) {
      if (!engine.equals(offered)) {
        return;
      }
      if (ready.isDone()) {
        calls.ofKind(ReadCall.class).forEach(viewer -> viewer.moveTo(engine.store(), lastCommit));
        hub.log()
            .warn(
                journal == null
                    ? "the store was replaced, and without a journal it starts empty"
                    : "the store was replaced and loaded from the journal, and sources go on");
      }
      synchronized (latencies) {
        latencies.clear();
        latencies.add(engine.metrics().latencies());
      }
      hub.gate().set(engine);
    }
    ready.complete(loaded);
  }

  /** Pauses the sources. Viewers get a moment to read the end of the store that is leaving. */
  synchronized void detach() {
    Engine engine = hub.gate().current();
    offered = null;
    hub.gate().set(null);
    if (engine != null) {
      lastSettings = engine.ingestor().settings();
      lastCommit = engine.store().snapshot().commit();
      waitUntil(
          () ->
              calls.ofKind(ReadCall.class).stream()
                  .allMatch(viewer -> viewer.hasReached(lastCommit)),
          System.nanoTime() + TimeUnit.SECONDS.toNanos(1));
    }
  }

  private static boolean waitUntil(BooleanSupplier condition, long deadlineNanos) {
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadlineNanos > 0) {
        return false;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
    return true;
  }

  private void watch() throws InterruptedException {
    String reported = null;
    while (!watcher.isRetired()) {
      watcher.pause(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS));
      hub.log().tick();
      Journal journal = hub.journal();
      hub.readingMemory().expire(journal != null && journal.stats().waitingFor() != null);
      Optional.ofNullable(journal).map(Journal::failure).ifPresent(hub.failure()::complete);
      listener.tick();
      String fault = stopped ? null : fault();
      if (fault != null && !fault.equals(reported)) {
        hub.log().warn("the hub is unhealthy: " + fault);
      }
      reported = fault;
      Engine engine = hub.gate().current();
      if (engine != null) {
        check(engine);
      }
    }
  }

  private void check(Engine engine) {
    engine.memory().reserveForReadings(hub.readingMemory().bytes());
    synchronized (latencies) {
      latencies.add(engine.metrics().latencies());
      if (latencies.size() > TICKS_OF_LATENCY) {
        latencies.remove();
      }
    }
    try {
      engine.ingestor().open(DamagePolicy.STOP).flush();
    } catch (RuntimeException | InterruptedException e) {
      hub.failure()
          .complete(
              e instanceof MillraceException
                  ? String.valueOf(e.getMessage())
                  : "ingestion has failed: " + e.getCause());
    }
  }

  @Override
  public InetSocketAddress address() {
    return address;
  }

  @Override
  public String url() {
    InetSocketAddress near =
        address.getAddress().isAnyLocalAddress()
            ? new InetSocketAddress(InetAddress.getLoopbackAddress(), address.getPort())
            : address;
    return "rerun+"
        + (hub.settings().tls() == null ? "http" : "https")
        + "://"
        + Listener.describe(near)
        + "/proxy";
  }

  @Override
  public CompletionStage<IngestStats> ready() {
    return ready.minimalCompletionStage();
  }

  @Override
  public CompletionStage<String> failure() {
    return hub.failure().minimalCompletionStage();
  }

  @Override
  public IngestStats ingest(MessageSource source, DamagePolicy onDamage)
      throws InterruptedException {
    return new LocalSource(hub, null, this::isStopped).ingest(source, onDamage);
  }

  @Override
  public FileLoad load(String file) {
    return new LocalSource(hub, file, this::isStopped);
  }

  @Override
  public @Nullable String problem() {
    String failure = hub.failure().getNow(null);
    Journal journal = hub.journal();
    String shortage = journal == null ? null : journal.stats().waitingFor();
    return Health.of(
            () -> failure,
            () -> isReady() ? null : "the hub is loading its journal, or stopping",
            this::fault,
            () -> shortage == null ? null : "writers wait, since " + shortage,
            calls)
        .problem();
  }

  /**
   * What is broken inside the hub. A lack of room is logged where it arises, and is none of this.
   */
  private @Nullable String fault() {
    Engine engine = hub.gate().current();
    Journal journal = hub.journal();
    return Health.of(
            watcher,
            listener,
            () -> engine == null ? null : engine.health().problem(),
            () -> journal == null ? null : journal.problem())
        .problem();
  }

  @Override
  public boolean isReady() {
    return !stopped && hub.gate().current() != null && !hub.failure().isDone();
  }

  @Override
  public LocalAccess access() {
    return access;
  }

  @Override
  public HubStatus status() throws InterruptedException {
    Engine engine = hub.gate().await();
    Journal journal = hub.journal();
    Latencies recent;
    synchronized (latencies) {
      recent = Latencies.NONE.plus(latencies.element(), engine.metrics().latencies());
    }
    List<HubStatus.Client> clients =
        calls.ofKind(Call.class).stream()
            .flatMap(call -> Stream.ofNullable(call.status()))
            .sorted(Comparator.comparing(HubStatus.Client::address))
            .toList();
    String strategy =
        engine.ingestor().strategies().stream()
            .filter(StrategyStatus::active)
            .map(StrategyStatus::name)
            .findAny()
            .orElse("");
    return new HubStatus(
        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos),
        strategy,
        engine.metrics().totals(),
        recent.percentileNanos(50),
        recent.percentileNanos(99),
        engine.memory().stats(),
        journal == null ? null : journal.stats(),
        problem(),
        clients,
        hub.log().refusedClients(),
        skippedRows.get(),
        hub.log().recent());
  }

  boolean isStopped() {
    return stopped;
  }

  /**
   * Half the time is for the clients that are still sending, and the rest for storing and syncing.
   */
  @Override
  public boolean stop(Duration deadline) throws InterruptedException {
    long start = System.nanoTime();
    long nanos = deadline.toNanos();
    stopped = true;
    listener.refuseNew();
    Journal journal = hub.journal();
    // Writers that wait for the disk have nothing on their way, and more would only pass its limit.
    if (journal == null || journal.stats().waitingFor() == null) {
      waitUntil(
          () ->
              calls.ofKind(WriteCall.class).stream()
                  .allMatch(writer -> writer.isQuiet(QUIET_NANOS)),
          start + nanos / 2);
    }
    hub.gate().close();
    calls.endAll();
    if (journal != null) {
      journal.drain();
    }
    long storedBy = start + nanos / 4 * 3;
    boolean stored =
        waitUntil(() -> calls.ofKind(WriteCall.class).isEmpty(), storedBy)
            && (journal == null || awaitSubscribers(storedBy));
    boolean synced =
        journal == null
            || journal.close(
                Duration.ofNanos(Math.max(nanos / 4, start + nanos - System.nanoTime())));
    watcher.retire();
    loader.shutdown();
    listener.stop();
    return stored && synced;
  }

  /** Lets subscribers log what they derive from the last rows, while the journal still takes it. */
  private boolean awaitSubscribers(long deadlineNanos) throws InterruptedException {
    Engine engine = hub.gate().current();
    if (engine == null) {
      return true;
    }
    Future<?> idle =
        loader.submit(
            () -> {
              engine.subscriptions().awaitIdle();
              return null;
            });
    try {
      idle.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }
}
