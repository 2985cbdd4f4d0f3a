package dev.millrace.internal.bench;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.Latencies;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.chunk.error.MillraceException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Times setups on the real pipeline and store, which is emptied after each run. The setups take
 * turns, so that a change in the machine's speed affects all of them alike.
 */
public final class Bench {
  /**
   * The warm-up ends when the JIT compiler runs for less than this share of a round. A busy
   * compiler would skew the comparison, since it takes a core from a pool of workers, but none from
   * a strategy with one thread.
   */
  private static final double QUIET_COMPILER_SHARE = 0.05;

  private static final int MAX_WARM_UP_ROUNDS = 8;
  private static final double MAX_WARM_UP_SECONDS = 20;

  private static final int MAX_READER_RUNS = 50;

  private final Ingestor ingestor;
  private final IngestMetrics metrics;
  private final Subscriptions subscriptions;
  private final Consumer<String> progress;
  private final int runs;
  private final int frames;
  private final Files files;
  private final List<MemoryPoolMXBean> heap =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP)
          .toList();

  /**
   * The current workload's first run without subscribers. All later such runs must store the same
   * cells.
   */
  private @Nullable Result reference;

  private @Nullable FrameReader reader;

  /** Takes one file into the store, on any thread. */
  @FunctionalInterface
  public interface Files {
    IngestStats ingest(ByteSource file) throws InterruptedException;
  }

  public Bench(
      Ingestor ingestor,
      IngestMetrics metrics,
      Subscriptions subscriptions,
      Consumer<String> progress,
      Files files,
      int runs,
      int frames) {
    this.files = files;
    this.ingestor = ingestor;
    this.metrics = metrics;
    this.subscriptions = subscriptions;
    this.progress = progress;
    this.runs = runs;
    this.frames = frames;
  }

  /**
   * Times each workload with its setups. In each list, the setups without subscribers must come
   * first.
   */
  public List<Result> run(Map<Workload, List<Setup>> plan) throws InterruptedException {
    List<Result> all = new ArrayList<>();
    try {
      for (Map.Entry<Workload, List<Setup>> step : plan.entrySet()) {
        all.addAll(run(step.getKey(), step.getValue()));
      }
    } finally {
      progress.accept("");
    }
    return all;
  }

  private List<Result> run(Workload workload, List<Setup> setups) throws InterruptedException {
    reference = null;
    warmUp(workload, setups);
    Map<Setup, Result> results = new LinkedHashMap<>();
    for (Setup setup : setups) {
      Result result = new Result(workload, setup);
      result.bare = results.get(setup.with(List.of()));
      result.yardstick = result.bare == null ? results.get(setups.get(0)) : null;
      results.put(setup, result);
    }
    List<Result> turns = new ArrayList<>(results.values());
    for (int round = 1; round <= runs; round++) {
      for (Result result : turns) {
        measure(result, "run " + round + " of " + runs);
      }
      Collections.rotate(turns, 1);
    }
    turns.removeIf(result -> result.bare != null || frames == 0);
    for (int round = 0; round < MAX_READER_RUNS && !turns.isEmpty(); round++) {
      for (Result result : turns) {
        read(result);
      }
      turns.removeIf(result -> result.frameMillis.size() >= frames);
    }
    return List.copyOf(results.values());
  }

  /** Runs rounds until one has left the compiler nearly idle. */
  private void warmUp(Workload workload, List<Setup> setups) throws InterruptedException {
    double total = 0;
    for (int round = 0; round < MAX_WARM_UP_ROUNDS && total < MAX_WARM_UP_SECONDS; round++) {
      double compiled = compilerSeconds();
      double seconds = 0;
      for (Setup setup : setups) {
        Result discarded = new Result(workload, setup);
        measure(discarded, "warming up");
        seconds += discarded.seconds();
      }
      total += seconds;
      if (compilerSeconds() - compiled < QUIET_COMPILER_SHARE * seconds) {
        return;
      }
    }
  }

  private static double compilerSeconds() {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    return compiler == null ? 0 : (double) compiler.getTotalCompilationTime() / 1000;
  }

  private void measure(Result result, String phase) throws InterruptedException {
    prepare(result, phase);
    Latencies latencies = metrics.latencies();
    long busy = ofSubscribers(SubscriberStatus::busyNanos);
    long resyncs = ofSubscribers(SubscriberStatus::resyncs);
    long start = System.nanoTime();
    result.stats = ingest(result.workload);
    subscriptions.awaitIdle();
    double seconds = (double) (System.nanoTime() - start) / 1e9;
    long peak = heap.stream().mapToLong(pool -> pool.getPeakUsage().getUsed()).sum();
    busy = ofSubscribers(SubscriberStatus::busyNanos) - busy;
    result.runs.add(
        new Result.Run(
            seconds, (double) result.stats.stalledNanos() / 1e9, (double) busy / 1e9, peak));
    result.resyncs += ofSubscribers(SubscriberStatus::resyncs) - resyncs;
    result.latencies = result.latencies.plus(latencies, metrics.latencies());
    result.storeBytes = ingestor.store().snapshot().bytes();
    finish(result);
  }

  private void read(Result result) throws InterruptedException {
    prepare(result, "with a reader");
    FrameReader.Running running = requireNonNull(reader).start();
    try {
      ingest(result.workload);
    } finally {
      result.frameMillis.addAll(running.stop());
    }
    finish(result);
  }

  private void prepare(Result result, String phase) throws InterruptedException {
    Setup setup = result.setup;
    progress.accept(
        result.workload.name()
            + ", "
            + phase
            + ": "
            + setup.label()
            + " "
            + setup.subscribersLabel());
    ingestor.configure(setup.settings());
    for (SubscriberStatus subscriber : subscriptions.subscribers()) {
      subscriptions.setPaused(subscriber.name(), !setup.subscribers().contains(subscriber.name()));
    }
    subscriptions.awaitIdle();
    System.gc();
    heap.forEach(MemoryPoolMXBean::resetPeakUsage);
  }

  private long ofSubscribers(ToLongFunction<SubscriberStatus> figure) {
    return subscriptions.subscribers().stream().mapToLong(figure).sum();
  }

  private IngestStats ingest(Workload workload) throws InterruptedException {
    List<Callable<IngestStats>> sources =
        workload.files().stream()
            .<Callable<IngestStats>>map(file -> () -> files.ingest(file))
            .toList();
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(sources.size(), 64));
    try {
      IngestStats total = IngestStats.NONE;
      for (Future<IngestStats> source : threads.invokeAll(sources)) {
        total = total.plus(source.get());
      }
      return total;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException known
          ? known
          : new IllegalStateException(e.getCause());
    } finally {
      threads.shutdown();
    }
  }

  /** Checks the run, and empties the store. */
  private void finish(Result result) throws InterruptedException {
    requirePluginsSound(result.setup);
    Snapshot snapshot = ingestor.store().snapshot();
    // A subscriber may log cells of its own, so those runs have nothing to be compared with.
    if (result.setup.subscribers().isEmpty()) {
      result.digest = CellDigest.of(snapshot);
      if (reference == null) {
        reference = result;
        reader = new FrameReader(ingestor.store(), snapshot);
      } else if (reference.digest != result.digest) {
        throw new Failure(
            "%s: the cells stored by (%s) differ from those stored by (%s)"
                .formatted(result.workload.name(), result.setup.label(), reference.setup.label()));
      }
    }
    for (int pass = 0; pass < 3 && ingestor.store().snapshot().bytes() > 0; pass++) {
      IngestSession session = ingestor.open(DamagePolicy.STOP);
      session.submit(
          MessageBatch.of(
              ingestor.store().snapshot().stores().stream()
                  .map(store -> new Message.DropStore(store.id()))
                  .toList()));
      session.flush();
      subscriptions.awaitIdle();
    }
  }

  /**
   * Fails if a plug-in was cut off during the run. The time would then not be that of the setup,
   * since another strategy takes over from one that fails.
   */
  private void requirePluginsSound(Setup setup) {
    String name = setup.settings().strategy();
    if (ingestor.strategies().stream()
        .noneMatch(strategy -> strategy.active() && strategy.name().equals(name))) {
      throw new Failure(
          "strategy '" + name + "' did not last through its run; leave it out with ‹strategies›");
    }
    for (SubscriberStatus subscriber : subscriptions.subscribers()) {
      if (subscriber.failure() != null && setup.subscribers().contains(subscriber.name())) {
        throw new Failure(
            "subscriber '"
                + subscriber.name()
                + "' did not last through its run; leave it out with ‹subscribers›");
      }
    }
  }

  private static final class Failure extends MillraceException {
    Failure(String message) {
      super(message);
    }
  }
}
