package dev.millrace.itests.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.ops4j.pax.exam.CoreOptions.frameworkProperty;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.fixtures.Await;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubConsole;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.HubServer;
import dev.millrace.internal.hub.Plugins;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.journal.Journal;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.junit.PaxExam;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/**
 * Each bundle of a hub that provides a service is stopped, started and updated while a client
 * writes and reads.
 */
@RunWith(PaxExam.class)
public class RestartIT {
  private static final StoreId STORE = StoreId.recording("tests", "restarts");
  private static final int BATCH = 20;

  @Rule public final TemporaryFolder data = new TemporaryFolder();
  @Inject BundleContext context;

  private final AtomicLong acknowledged = new AtomicLong();
  private volatile boolean enough;
  private volatile String lastRefusal;

  @Configuration
  public Option[] configuration() throws IOException {
    return new Option[] {
      Distribution.bundles(),
      frameworkProperty("millrace.home").value(Distribution.HOME.toString()),
      frameworkProperty("org.apache.felix.http.require.config").value("true"),
      frameworkProperty("org.apache.felix.http.enable").value("false")
    };
  }

  @Test(timeout = 400_000)
  public void noAcknowledgedRowIsLostAndNothingLeaks() throws Exception {
    initialiseNetty();
    startHub();
    String url = service(HubServer.class).url();
    FutureTask<Void> writer = new FutureTask<>(() -> write(url), null);
    new Thread(writer, "writer").start();
    awaitProgress(writer, "the start");
    // gRPC keeps for good an exception whose stack names the first client, so that one is not
    // counted.
    context.getServiceReference(HubClients.class).getBundle().update();
    Map<String, Long> services = services();
    List<Bundle> providers =
        Stream.of(context.getBundles())
            .filter(
                bundle ->
                    bundle.getSymbolicName().startsWith("dev.millrace.")
                        && bundle.getRegisteredServices() != null)
            .toList();
    assertTrue(providers.toString(), providers.size() >= 15);
    Map<String, WeakReference<ClassLoader>> replaced = new TreeMap<>();
    for (Bundle bundle : providers) {
      bundle.stop();
      bundle.start();
      awaitProgress(writer, "restarting " + bundle);
      BundleWiring old = bundle.adapt(BundleWiring.class);
      // Others hold the classes of a bundle that exports some until they are refreshed too, this
      // test among them.
      if (old.getProvidedWires("osgi.wiring.package").isEmpty()) {
        replaced.put(bundle.getSymbolicName(), new WeakReference<>(old.getClassLoader()));
      }
      bundle.update();
      awaitProgress(writer, "updating " + bundle);
    }
    enough = true;
    writer.get();

    assertEquals(LongStream.range(0, acknowledged.get()).boxed().toList(), storedFrames());
    settles(services, this::services);
    settles(List.of(), RestartIT::repeatedThreads);
    release(replaced.keySet());
    settles(
        List.of(),
        () -> {
          System.gc();
          return replaced.keySet().stream()
              .filter(name -> !replaced.get(name).refersTo(null))
              .toList();
        });
  }

  /**
   * From Java 25 on, Netty keeps for good the exceptions that say why it uses no Unsafe and no
   * native access. Their stacks would hold the first version of the bundles that start the server.
   */
  private void initialiseNetty() throws Exception {
    // This installs gRPC's bundle, and does not use it yet.
    service(Plugins.class).start("client");
    Bundle grpc =
        Stream.of(context.getBundles())
            .filter(bundle -> bundle.getSymbolicName().equals("dev.millrace.grpc"))
            .findAny()
            .orElseThrow();
    Class<?> platform = grpc.loadClass("io.netty.util.internal.PlatformDependent");
    Class.forName(platform.getName(), true, platform.getClassLoader());
  }

  private void startHub() throws Exception {
    Plugins plugins = service(Plugins.class);
    Map<String, Object> storage =
        Map.of("directory", data.getRoot().toString(), "memory.limit", 200_000_000L);
    plugins.configure(Journal.CONFIGURATION, storage);
    plugins.configure(Hub.CONFIGURATION, storage);
    plugins.configure(TableStore.CONFIGURATION, Map.of("memory.limit", 200_000_000L));
    plugins.configure(
        Access.CONFIGURATION,
        Map.of("directory", data.getRoot().toString(), "trust", new String[] {"127.0.0.1"}));
    plugins.configure(HubServer.CONFIGURATION, Map.of("port", 0));
    plugins.configure(HubConsole.CONFIGURATION, Map.of("port", 0));
    Stream.of(
            "log",
            "journal",
            "tables",
            "hub",
            "access",
            "server",
            "protocol:proxy",
            "protocol:flight",
            "protocol:catalog",
            "protocol:admin",
            "console",
            "strategies",
            "subscriber:entity-tree",
            "converter:csv")
        .forEach(plugins::start);
    service(HubConsole.class);
  }

  private <T> T service(Class<T> type) throws Exception {
    Await.until(() -> context.getServiceReference(type) != null);
    return context.getService(context.getServiceReference(type));
  }

  /** Sends each batch until the hub has said that it is durable, as the Java SDK does. */
  private void write(String url) {
    List<Message> batch = batchFrom(0);
    while (!enough) {
      ServiceReference<HubClients> clients = context.getServiceReference(HubClients.class);
      HubClients found = clients == null ? null : context.getService(clients);
      if (found == null) {
        continue;
      }
      try (HubClient hub = found.connect(url, null, null)) {
        Iterator<MessageBatch> once = List.of(MessageBatch.of(batch)).iterator();
        if (hub.send(unused -> once.hasNext() ? once.next() : null, DamagePolicy.STOP).durable()) {
          batch = batchFrom(acknowledged.addAndGet(BATCH));
        }
        assertEquals(1, hub.stores().size());
      } catch (HubException unavailable) {
        lastRefusal = unavailable.getMessage();
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
      } catch (InterruptedException e) {
        return;
      } finally {
        context.ungetService(clients);
      }
    }
  }

  private static List<Message> batchFrom(long first) {
    return LongStream.range(first, first + BATCH)
        .mapToObj(
            frame ->
                Row.builder()
                    .at(Timeline.sequence("frame"), frame)
                    .with(Archetypes.SCALARS.field("scalars"), 1.0)
                    .build())
        .<Message>map(
            row ->
                new Message.AddChunk(STORE, Chunk.builder(EntityPath.parse("/x")).add(row).build()))
        .toList();
  }

  /** The first batch may have been under way before the change. */
  private void awaitProgress(FutureTask<Void> writer, String after) throws Exception {
    long wanted = acknowledged.get() + 2 * BATCH;
    try {
      Await.until(() -> writer.isDone() || acknowledged.get() >= wanted);
    } catch (AssertionError e) {
      throw new AssertionError("nothing was acknowledged after " + after + ": " + lastRefusal);
    }
    if (writer.isDone()) {
      writer.get();
    }
  }

  /** A batch that was stored and not acknowledged is left out. */
  private List<Long> storedFrames() throws Exception {
    try (Reading reading = service(Recordings.class).open(STORE)) {
      return reading.chunks(EntityPath.parse("/x")).stream()
          .map(ChunkHandle::load)
          .flatMap(chunk -> IntStream.range(0, chunk.rowCount()).mapToObj(chunk.times(0)::at))
          .filter(frame -> frame < acknowledged.get())
          .sorted()
          .toList();
    }
  }

  private static <T> void settles(T expected, Callable<T> actual) throws Exception {
    try {
      Await.until(() -> expected.equals(actual.call()));
    } catch (AssertionError late) {
      assertEquals(expected, actual.call());
    }
  }

  /** How many services each of our bundles has registered. */
  private Map<String, Long> services() throws InvalidSyntaxException {
    return Stream.of(context.getAllServiceReferences(null, null))
        .map(service -> service.getBundle().getSymbolicName())
        .filter(name -> name.startsWith("dev.millrace."))
        .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()));
  }

  /** Only the threads of pools share a name. Any other that does has outlived its component. */
  private static List<String> repeatedThreads() {
    List<String> names =
        Thread.getAllStackTraces().keySet().stream()
            .map(Thread::getName)
            .filter(
                name -> name.startsWith("millrace-") && !name.matches("millrace-(call|submitter)"))
            .toList();
    return names.stream()
        .filter(name -> Collections.frequency(names, name) > 1)
        .distinct()
        .toList();
  }

  /** Has Felix let go of the old versions. */
  private void release(Set<String> names) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    FrameworkWiring wiring = context.getBundle(0).adapt(FrameworkWiring.class);
    wiring.refreshBundles(
        wiring.getRemovalPendingBundles().stream()
            .filter(bundle -> names.contains(bundle.getSymbolicName()))
            .toList(),
        event -> done.countDown());
    done.await();
  }
}
