package dev.millrace.hub;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Latencies;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.Forwarding;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubSource;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.inputs.WatchedFolders;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.recordings.ReadingMemory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.component.annotations.ReferencePolicyOption;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/**
 * The hub. It connects the ingestion pipeline to the journal and the memory limit, and watches
 * their health. It outlives the pipeline and the store: while their bundles are updated, sources
 * and readers wait at the {@link CurrentEngine}, and the {@link EngineLoader} prepares the next
 * ones.
 */
@Component(
    configurationPid = Hub.CONFIGURATION,
    configurationPolicy = ConfigurationPolicy.REQUIRE,
    immediate = true,
    service = {Hub.class, RunningHub.class})
@Designate(ocd = RunningHub.Settings.class)
public final class RunningHub implements Hub {
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** The hub's configuration. */
  @ObjectClassDefinition(
      name = "Millrace hub",
      description = "Takes data from writers, and keeps it within a memory limit.")
  public @interface Settings {

    @AttributeDefinition(
        description = "The bytes for the store, the queues and the readers together.")
    long memory_limit();

    @AttributeDefinition(
        description =
            "Whether temporal data gets the timeline ingest_time, of the hub's own clock.")
    boolean ingest_time() default false;

    @AttributeDefinition(
        description = "Folders of .rrd files to serve in place, without ingesting them.")
    String[] catalog() default {};

    @AttributeDefinition(
        description = "1 if the hub must wait for a journal, and 0 if it may run without one.",
        min = "0",
        max = "1")
    int journal_cardinality_minimum() default 1;
  }

  final CurrentEngine engine = new CurrentEngine();
  final OpenStores openStores = new OpenStores();
  final @Nullable Journal journal;
  final boolean stampsIngestTime;
  final HubLog log;

  final ReadingMemory readingMemory;
  final WatchedFolders folders;

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  volatile List<Health> parts = List.of();

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  volatile @Nullable Forwarding forwarding;

  private final Standstill standstill = new Standstill();
  private final MemoryBudget memory;
  private final ClientRegistry clients;
  private final ViewerFeeds viewers;
  private final CompletableFuture<String> failure = new CompletableFuture<>();
  private final long startNanos = System.nanoTime();
  private final VitalThread watcher =
      new VitalThread("millrace-hub", "watches the hub", this::watch);

  private final RecentLatencies latencies = new RecentLatencies();
  private final EngineLoader loader;

  private volatile boolean stopped;

  @Activate
  public RunningHub(
      Settings settings,
      @Reference(
              name = "journal",
              cardinality = ReferenceCardinality.OPTIONAL,
              policyOption = ReferencePolicyOption.GREEDY)
          @Nullable Journal journal,
      @Reference(service = LoggerFactory.class) Logger logger) {
    this.journal = journal;
    this.stampsIngestTime = settings.ingest_time();

    this.log = new HubLog(logger::warn);
    this.folders =
        new WatchedFolders(Stream.of(settings.catalog()).map(Path::of).toList(), log::warn);
    this.memory = new MemoryBudget(settings.memory_limit());
    this.clients = new ClientRegistry(ClientLimits.of(memory), log);
    this.viewers = new ViewerFeeds(memory);
    this.readingMemory = ReadingMemory.strict(memory, ReadingMemory.Patience.DEFAULT);
    this.loader =
        new EngineLoader(engine, journal, memory, log, viewers, latencies, failure::complete);
    watcher.start();
  }

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  void setEngine(Engine next) {
    loader.offer(next);
  }

  void unsetEngine(Engine leaving) {
    loader.withdraw(leaving);
  }

  private void watch() throws InterruptedException {
    String reported = null;
    for (watcher.pause(TICK_NANOS); !watcher.isRetired(); watcher.pause(TICK_NANOS)) {
      log.tick();
      readingMemory.expire(waitsForDisk());
      Optional.ofNullable(journal).map(Journal::failure).ifPresent(failure::complete);
      String fault = stopped ? null : fault();
      if (fault != null && !fault.equals(reported)) {
        log.warn("the hub is unhealthy: " + fault);
      }
      reported = fault;
      Optional.ofNullable(engine.current()).ifPresent(this::check);
    }
  }

  private void check(Engine current) {
    current.memory.reserveForReadings(readingMemory.bytes());
    standstill.note(current.metrics.totals());
    latencies.tick(current);
    try {
      current.ingestor.open(DamagePolicy.STOP).flush();
    } catch (RuntimeException | InterruptedException e) {
      failure.complete(
          e instanceof MillraceException
              ? String.valueOf(e.getMessage())
              : "ingestion has failed: " + Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  @Override
  public MemoryBudget memory() {
    return memory;
  }

  @Override
  public @Nullable String id() {
    return journal == null ? null : journal.id();
  }

  @Override
  public Clients clients() {
    return clients;
  }

  @Override
  public CompletionStage<IngestStats> ready() {
    return loader.ready.minimalCompletionStage();
  }

  @Override
  public CompletionStage<String> failure() {
    return failure.minimalCompletionStage();
  }

  @Override
  public HubSource openSource(DamagePolicy onDamage, Consumer<InputException> problems) {
    return new JournaledSource(this, onDamage, problems);
  }

  @Override
  public IngestStats ingest(MessageSource source, DamagePolicy onDamage)
      throws InterruptedException {
    return new LocalSource(this, null, () -> stopped).ingest(source, onDamage);
  }

  @Override
  public FileLoad load(String file) {
    return new LocalSource(this, file, () -> stopped);
  }

  /** Deletes a store. Messages for it that arrived earlier and are still queued are discarded. */
  void drop(StoreId store) throws InterruptedException {
    Engine current = engine.await();
    openStores.dropping(store);
    current.ingestor.drop(store);
  }

  /**
   * Deletes those of the stores that are due, and returns them. Rows that arrive meanwhile either
   * save a store or begin it anew, and are never deleted with it.
   */
  List<StoreId> expire(List<StoreId> stores, Predicate<StoreId> isDue) throws InterruptedException {
    return engine.await().ingestor.dropIf(stores, isDue);
  }

  @Override
  public Feed follow(Clients.Client viewer) throws InterruptedException {
    engine.await();
    return viewers.follow(viewer);
  }

  @Override
  public @Nullable String problem() {
    String shortage = journal == null ? null : journal.stats().waitingFor();
    return Health.of(
            () -> failure.getNow(null),
            () -> isReady() ? null : "the hub is loading its journal, or stopping",
            this::fault,
            () -> shortage == null ? null : "writers wait, since " + shortage,
            standstill,
            clients)
        .problem();
  }

  /**
   * What is broken inside the hub, if anything. A lack of memory or disk space does not count here,
   * since it is logged where it arises.
   */
  private @Nullable String fault() {
    return Health.of(
            watcher,
            Health.of(parts.toArray(new Health[0])),
            () -> journal == null ? null : journal.problem())
        .problem();
  }

  @Override
  public boolean waitsForDisk() {
    return journal != null && journal.stats().waitingFor() != null;
  }

  @Override
  public boolean isReady() {
    return !stopped && engine.current() != null && !failure.isDone();
  }

  @Override
  public HubStatus status() throws InterruptedException {
    Engine current = engine.await();
    Latencies recent = latencies.of(current);
    return new HubStatus(
        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos),
        current.ingestor.strategies().stream()
            .filter(StrategyStatus::active)
            .map(StrategyStatus::name)
            .findAny()
            .orElse(""),
        current.metrics.totals(),
        recent.percentileNanos(50),
        recent.percentileNanos(99),
        current.memory.stats(),
        journal == null ? null : journal.stats(),
        Optional.ofNullable(forwarding).map(Forwarding::status).orElse(null),
        problem(),
        clients.statuses(),
        clients.refusedClients(),
        clients.skippedRows(),
        log.recent());
  }

  @Override
  public void drain() {
    stopped = true;
    engine.close();
    Optional.ofNullable(journal).ifPresent(Journal::drain);
  }

  /**
   * Subscribers get half of the deadline to log what they derive from the last rows, before the
   * journal is closed.
   */
  @Override
  public boolean stop(Duration deadline) throws InterruptedException {
    long start = System.nanoTime();
    drain();
    boolean derived = journal == null || loader.awaitSubscribers(deadline.dividedBy(2));
    return (journal == null || journal.close(deadline.minusNanos(System.nanoTime() - start)))
        && derived;
  }

  /** Leaves the journal and the store open, since a restarted hub component takes them over. */
  @Deactivate
  void deactivate() {
    stopped = true;
    engine.close();
    watcher.retire();
    loader.close();
  }
}
