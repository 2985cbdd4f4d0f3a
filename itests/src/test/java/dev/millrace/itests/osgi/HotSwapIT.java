package dev.millrace.itests.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Heap;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.inject.Inject;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.cm.ConfigurationAdmin;

/** Bundles come and go inside a real Felix while rows flow. */
@RunWith(PaxExam.class)
public class HotSwapIT {
  private static final List<String> STRATEGIES =
      List.of("inline", "single", "per-store", "partitioned");
  private static final List<String> SUBSCRIBERS =
      List.of("entity-tree", "time-histogram", "scalar-stats");
  private static final StoreId STORE = StoreId.recording("tests", "swap");
  private static final int ENTITIES = 16;

  @Inject BundleContext context;
  @Inject ChunkStore store;
  @Inject Ingestor ingestor;
  @Inject IngestMetrics metrics;
  @Inject Subscriptions subscriptions;
  @Inject ConfigurationAdmin admin;

  private final List<WeakReference<ClassLoader>> retired = new ArrayList<>();
  private final Map<String, Bundle> strategies = new HashMap<>();
  private volatile boolean enough;

  @Configuration
  public Option[] configuration() throws IOException {
    return new Option[] {Distribution.bundles("org.apache.felix.configadmin.jar")};
  }

  @Test(timeout = 240_000)
  public void aHundredSwapsAndInstallsLoseNoRowAndLeakNothing() throws Exception {
    for (Bundle bundle : context.getBundles()) {
      if (bundle.getSymbolicName().equals("dev.millrace.worker.partitioned")) {
        retire(bundle);
      }
    }
    // As the launcher does, which is on the framework's class path.
    Bundle system = context.getBundle(0);
    system
        .getClass()
        .getClassLoader()
        .loadClass("dev.millrace.launcher.UsageLeak")
        .getMethod("plug", BundleContext.class)
        .invoke(null, system.getBundleContext());
    // The first rounds load classes and start the framework's own threads, which stay.
    churn(12);
    Set<String> threads = threads();
    long heap = Heap.liveBytes();
    retired.clear();

    churn(100);
    assertTrue(retired.size() >= 125);
    Await.until(
        () -> {
          System.gc();
          return retired.stream().allMatch(loader -> loader.get() == null);
        });
    Await.until(() -> threads.containsAll(threads()));
    long growth = Heap.liveBytes() - heap;
    System.out.println("The heap grew by " + growth + " bytes.");
    assertTrue("the heap grew by " + growth, Math.abs(growth) < 400_000);
  }

  private void churn(int rounds) throws Exception {
    for (String name : STRATEGIES) {
      strategies.put(name, install("worker-" + name));
    }
    enough = false;
    FutureTask<Integer> source = new FutureTask<>(this::send);
    new Thread(source, "source").start();
    for (int round = 0; round < rounds; round++) {
      String name = SUBSCRIBERS.get(round % SUBSCRIBERS.size());
      Bundle subscriber = install("subscriber-" + name);
      swap(round);
      long before = metrics.totals().rows();
      Await.until(() -> source.isDone() || metrics.totals().rows() > before + 200);
      long atLeast = rows();
      long counted = counted(name);
      assertTrue(
          name + " counted " + counted + " of " + atLeast, atLeast <= counted && counted <= rows());
      retire(subscriber);
    }
    enough = true;
    int sent = source.get();
    long[] frames =
        store.follow(null).next(Long.MAX_VALUE).stream()
            .filter(Message.AddChunk.class::isInstance)
            .map(add -> ((Message.AddChunk) add).chunk())
            .flatMapToLong(
                chunk -> IntStream.range(0, chunk.rowCount()).mapToLong(chunk.times(0)::at))
            .sorted()
            .toArray();
    assertTrue(Arrays.equals(LongStream.range(0, sent).toArray(), frames));
    assertEquals(0, metrics.totals().droppedCells());

    IngestSession session = ingestor.open(DamagePolicy.STOP);
    session.submit(MessageBatch.of(List.of(new Message.DropStore(STORE))));
    session.flush();
    for (Bundle bundle : strategies.values()) {
      retire(bundle);
    }
  }

  /**
   * Configuration Admin picks the next strategy, whose bundle is then disturbed in one way or
   * another.
   */
  @SuppressWarnings("JdkObsolete")
  private void swap(int round) throws Exception {
    String name = STRATEGIES.get(round % STRATEGIES.size());
    int capacity = 100 + round;
    admin
        .getConfiguration(Ingestor.CONFIGURATION, "?")
        .update(
            new Hashtable<>(
                Map.of("strategy", name, "workers", 1 + round % 3, "queue.capacity", capacity)));
    Await.until(
        () ->
            ingestor.settings().queueMessages() == capacity
                && ingestor.strategies().stream()
                    .anyMatch(one -> one.active() && one.name().equals(name)));
    Bundle bundle = strategies.get(name);
    if (round % 3 == 0) {
      bundle.stop();
      bundle.start();
    } else if (round % 3 == 1) {
      retired.add(new WeakReference<>(bundle.adapt(BundleWiring.class).getClassLoader()));
      bundle.update(Files.newInputStream(jar("worker-" + name)));
      refresh(bundle);
    } else {
      retire(bundle);
      strategies.put(name, install("worker-" + name));
    }
  }

  private int send() throws InterruptedException {
    IngestSession session = ingestor.open(DamagePolicy.STOP);
    int frame = 0;
    while (!enough) {
      List<Message> batch = new ArrayList<>();
      for (int i = 0; i < 20; i++, frame++) {
        Row row =
            Row.builder()
                .at(Timeline.sequence("frame"), frame)
                .with(Archetypes.SCALARS.field("scalars"), 1.0)
                .build();
        batch.add(
            new Message.AddChunk(
                STORE, Chunk.builder(EntityPath.parse("/x/" + frame % ENTITIES)).add(row).build()));
      }
      session.submit(MessageBatch.of(batch));
    }
    assertEquals(frame, session.flush().rows());
    return frame;
  }

  private long rows() {
    StoreView view = store.snapshot().store(STORE);
    return view.entities().stream()
        .flatMap(entity -> view.chunks(entity).stream())
        .mapToLong(ChunkHandle::rowCount)
        .sum();
  }

  private long counted(String subscriber) throws InterruptedException {
    StateTable table = subscriptions.table(subscriber, Map.of("contents", "/x/** - /x"));
    int column =
        table.fields().stream()
            .map(Field::name)
            .toList()
            .indexOf(subscriber.equals("scalar-stats") ? "count" : "rows");
    return IntStream.range(0, table.rowCount())
        .mapToLong(table.columns().get(column)::getLong)
        .sum();
  }

  private static Path jar(String name) {
    return Path.of("../launcher/target/millrace/bundles/millrace-" + name + ".jar");
  }

  private Bundle install(String name) throws Exception {
    Bundle bundle = context.installBundle(name, Files.newInputStream(jar(name)));
    bundle.start();
    return bundle;
  }

  private void retire(Bundle bundle) throws Exception {
    retired.add(new WeakReference<>(bundle.adapt(BundleWiring.class).getClassLoader()));
    bundle.uninstall();
    refresh(bundle);
  }

  private void refresh(Bundle bundle) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    context
        .getBundle(0)
        .adapt(FrameworkWiring.class)
        .refreshBundles(List.of(bundle), event -> done.countDown());
    done.await();
  }

  /** Without the framework's own, which it ends and starts again as it sees fit. */
  private static Set<String> threads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !thread.getName().matches("SCR .*|FelixResolver.*"))
        .map(thread -> thread.getName() + " " + thread.getId())
        .collect(Collectors.toSet());
  }
}
