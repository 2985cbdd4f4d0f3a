package dev.millrace.hub;

import dev.millrace.api.read.Recordings;
import dev.millrace.hub.client.GrpcHubClient;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubSettings;
import dev.millrace.internal.hub.Hubs;
import dev.millrace.internal.hub.PluginHost;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.journal.Journals;
import dev.millrace.internal.log.Log;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;

/**
 * Starts hubs and clients. It outlives the store and the pipeline, which an {@link EngineComponent}
 * brings.
 */
@Component(
    service = {Hubs.class, HubComponent.class},
    immediate = true)
public final class HubComponent implements Hubs {
  /**
   * gRPC and Netty log a stack trace for each client that misbehaves. A logger lives only while it
   * is referenced.
   */
  private static final List<Logger> LIBRARIES =
      List.of(Logger.getLogger("io.grpc"), Logger.getLogger("io.netty"));

  private @Nullable Engine engine;
  private @Nullable RunningHub hub;
  private @Nullable ServiceRegistration<Recordings> recordings;
  private final BundleContext context;

  @Activate
  public HubComponent(BundleContext context) {
    this.context = context;
    LIBRARIES.forEach(
        logger -> logger.setLevel(Boolean.getBoolean("millrace.debug") ? Level.INFO : Level.OFF));
  }

  @Override
  public synchronized Hub start(
      HubSettings settings,
      @Nullable Journals journals,
      TableStore.Provider tables,
      PluginHost plugins,
      Log log) {
    if (hub != null && !hub.isStopped()) {
      throw new IllegalStateException("a hub is running already");
    }
    RunningHub started = new RunningHub(settings, journals, tables, plugins, log);
    hub = started;
    Optional.ofNullable(recordings).ifPresent(ServiceRegistration::unregister);
    recordings = context.registerService(Recordings.class, started.access().recordings(), null);
    if (engine != null) {
      started.attach(engine);
    }
    return started;
  }

  @Override
  public HubClient connect(String url, @Nullable Path trusted) {
    return new GrpcHubClient(url, trusted);
  }

  /** Says that ingestion is there, or with null that it has committed its last. */
  public synchronized void setEngine(@Nullable Engine changed) {
    engine = changed;
    if (hub != null && !hub.isStopped()) {
      if (changed == null) {
        hub.detach();
      } else {
        hub.attach(changed);
      }
    }
  }
}
