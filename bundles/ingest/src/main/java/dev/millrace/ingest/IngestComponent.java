package dev.millrace.ingest;

import dev.millrace.api.ingest.CommitHook;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.IngestSession;
import dev.millrace.api.ingest.IngestSettings;
import dev.millrace.api.ingest.IngestStats;
import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.text.Printable;
import dev.millrace.ingest.subscribe.SubscriptionRegistry;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.ingest.MemoryLimit;
import dev.millrace.internal.log.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Wires a {@link Pipeline} to the store, the strategies, the subscribers and its configuration. */
@Component(
    immediate = true,
    configurationPid = Ingestor.CONFIGURATION,
    service = {})
@Designate(ocd = IngestComponent.Settings.class)
public final class IngestComponent {
  private static final long TICK_MILLIS = 100;

  /**
   * Describes the configuration. It is read key by key, so that a key that is left out keeps what a
   * command has set.
   */
  @ObjectClassDefinition(
      name = "Millrace ingestion",
      description = "Takes messages from their sources to the store.")
  public @interface Settings {
    @AttributeDefinition(
        required = false,
        description = "The name of the strategy, which decides which threads do the work.")
    String strategy();

    @AttributeDefinition(required = false, description = "The number of threads for the strategy.")
    int workers();

    @AttributeDefinition(
        required = false,
        description = "How many messages may be read and not yet stored.")
    int queue_capacity();

    @AttributeDefinition(required = false, description = "How many bytes those messages may take.")
    long queue_bytes();
  }

  private final LayeredSettings settings = new LayeredSettings();
  private final Log log = this::warn;
  private final Pipeline pipeline;
  private final SubscriptionRegistry hub;
  private final Collector collector;
  private final VitalThread watchdog =
      new VitalThread("millrace-watchdog", "watches the plug-ins", this::watch);
  private final List<ServiceRegistration<?>> services = new ArrayList<>();

  @Reference(
      cardinality = ReferenceCardinality.OPTIONAL,
      policy = ReferencePolicy.DYNAMIC,
      service = LoggerFactory.class)
  volatile @Nullable Logger output;

  @Activate
  public IngestComponent(@Reference ChunkStore store) {
    pipeline = new Pipeline(store, log);
    hub = new SubscriptionRegistry(pipeline, log);
    collector = new Collector(pipeline, log);
  }

  @Activate
  void activate(BundleContext context, Map<String, Object> properties) {
    configure(properties);
    watchdog.start();

    services.add(context.registerService(IngestMetrics.class, pipeline, null));
    services.add(context.registerService(Subscriptions.class, hub, null));
    services.add(context.registerService(MemoryLimit.class, collector, null));
    services.add(
        context.registerService(
            Health.class, Health.of(collector, watchdog, pipeline::problem), null));
    // Registered last, so that a bundle which sees the Ingestor finds the other services too.
    services.add(context.registerService(Ingestor.class, new Configured(), null));
  }

  @Modified
  void configure(Map<String, Object> properties) {
    synchronized (settings) {
      try {
        pipeline.configure(settings.configure(properties));
      } catch (IllegalArgumentException e) {
        warn("configuration " + Ingestor.CONFIGURATION + " is ignored: " + e.getMessage());
      }
    }
  }

  @Deactivate
  void deactivate() {
    // Close before unregistering, so that the services' users learn of the end only once all their
    // batches are committed.
    pipeline.close();
    collector.close();
    services.forEach(ServiceRegistration::unregister);
    watchdog.retire();
    hub.close();
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  void addStrategy(IngestStrategy strategy) {
    pipeline.addStrategy(strategy);
  }

  void removeStrategy(IngestStrategy strategy) {
    pipeline.removeStrategy(strategy);
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  void addSubscriber(StoreSubscriber subscriber, Map<String, Object> properties) {
    hub.add(subscriber, properties);
  }

  void removeSubscriber(StoreSubscriber subscriber) {
    hub.remove(subscriber);
  }

  private void watch() throws InterruptedException {
    while (!watchdog.isRetired()) {
      watchdog.pause(TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS));
      hub.tick(TICK_MILLIS);
      pipeline.tick(TICK_MILLIS);
    }
  }

  private void warn(String message) {
    Logger target = output;
    if (target != null) {
      target.warn(message);
    } else {
      System.err.println("warning: " + Printable.of(message));
    }
  }

  /**
   * The pipeline as a service. It records direct changes of the settings in the {@link
   * LayeredSettings}.
   */
  private final class Configured implements Ingestor {
    @Override
    public ChunkStore store() {
      return pipeline.store();
    }

    @Override
    public IngestSession open(DamagePolicy onDamage) {
      return pipeline.open(onDamage);
    }

    @Override
    public IngestStats ingest(MessageSource source, DamagePolicy onDamage)
        throws InterruptedException {
      return pipeline.ingest(source, onDamage);
    }

    @Override
    public void drop(StoreId store) throws InterruptedException {
      pipeline.drop(store);
    }

    @Override
    public List<StoreId> dropIf(List<StoreId> stores, Predicate<StoreId> condition)
        throws InterruptedException {
      return pipeline.dropIf(stores, condition);
    }

    @Override
    public void drop(StoreId store, Set<EntityPath> entities) throws InterruptedException {
      pipeline.drop(store, entities);
    }

    @Override
    public CommitHook.Attachment attach(CommitHook hook) {
      return pipeline.attach(hook);
    }

    @Override
    public List<StrategyStatus> strategies() {
      return pipeline.strategies();
    }

    @Override
    public IngestSettings settings() {
      return pipeline.settings();
    }

    @Override
    public void configure(IngestSettings changed) {
      synchronized (settings) {
        pipeline.configure(settings.set(changed));
      }
    }
  }
}
