package dev.millrace.cli;

import static org.osgi.service.component.annotations.ReferenceCardinality.OPTIONAL;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import dev.millrace.api.ingest.IngestMetrics;
import dev.millrace.api.ingest.Ingestor;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.api.store.InputException;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubConsole;
import dev.millrace.internal.hub.HubServer;
import dev.millrace.internal.hub.Plugins;
import dev.millrace.internal.hub.Sql;
import dev.millrace.internal.hub.Tokens;
import dev.millrace.internal.ingest.RecordingFormat;
import dev.millrace.internal.journal.Journals;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Requirement;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.log.LogReaderService;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;

/**
 * The OSGi services that the commands use. Every reference is dynamic, since a command keeps
 * running while bundles are started or updated.
 */
@Component(service = Services.class)
// Checked as the bundle is resolved, so that a set which leaves out the provider is completed with
// it.
@Requirement(namespace = "osgi.service", filter = "(objectClass=dev.millrace.internal.hub.Plugins)")
public final class Services {
  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable Ingestor ingestor;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable IngestMetrics metrics;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable Subscriptions subscriptions;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable RecordingFormat format;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable Plugins plugins;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable Journals journals;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable HubClients clients;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable HubAdmin admin;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable Sql sql;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable HubServer server;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable HubConsole console;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  volatile @Nullable Tokens tokens;

  private final BundleContext context;
  private final LogRelay log = new LogRelay();
  private final CompletableFuture<String> hubFailure = new CompletableFuture<>();
  private volatile @Nullable Hub hub;

  @Activate
  public Services(BundleContext context) {
    this.context = context;
  }

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  void setLogReader(LogReaderService reader) {
    reader.addLogListener(log);
  }

  void unsetLogReader(LogReaderService reader) {
    reader.removeLogListener(log);
  }

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC, service = LoggerFactory.class)
  volatile @Nullable Logger logger;

  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  void setHub(Hub started) {
    hub = started;
    started.failure().thenAccept(hubFailure::complete);
  }

  void unsetHub(Hub stopped) {
    hub = stopped.equals(hub) ? null : hub;
  }

  BundleContext context() {
    return context;
  }

  LogRelay log() {
    return log;
  }

  /** Waits until all that was logged so far has been shown. */
  void flushLog() {
    Optional.ofNullable(logger).ifPresent(log::flush);
  }

  /** The store that the pipeline writes to, even if other stores are registered. */
  public ChunkStore store() {
    return ingestor().store();
  }

  public Ingestor ingestor() {
    return require(ingestor, Ingestor.class);
  }

  public IngestMetrics metrics() {
    return require(metrics, IngestMetrics.class);
  }

  public Subscriptions subscriptions() {
    return require(subscriptions, Subscriptions.class);
  }

  public RecordingFormat format() {
    return require(format, RecordingFormat.class);
  }

  Plugins plugins() {
    return require(plugins, Plugins.class);
  }

  Journals journals() {
    plugins().start("journal");
    return require(journals, Journals.class);
  }

  Sql sql() {
    plugins().start(Sql.SET);
    return require(sql, Sql.class);
  }

  Tokens tokens() {
    plugins().start("access");
    return require(tokens, Tokens.class);
  }

  HubClients clients() {
    plugins().start("client");
    return require(clients, HubClients.class);
  }

  /** The hub in this process; null if there is none. */
  @Nullable Hub hub() {
    return hub;
  }

  /** Completes with the cause, if the hub in this process can store nothing more. */
  CompletionStage<String> hubFailure() {
    return hubFailure;
  }

  static <T> T require(@Nullable T service, Class<T> type) {
    if (service == null) {
      throw new InputException(
          "Millrace", "no running bundle provides the service " + type.getSimpleName());
    }
    return service;
  }
}
