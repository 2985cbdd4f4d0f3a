package dev.millrace.grpc;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.grpc.net.Listener;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubServer;
import dev.millrace.internal.hub.StickyPort;
import dev.millrace.internal.log.Activation;
import dev.millrace.internal.transport.Certificates;
import dev.millrace.internal.transport.Connections;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/**
 * The hub's gRPC port. It serves whichever {@link Protocol}s are registered. A protocol can be
 * added or removed without disturbing the clients of the others.
 */
@Component(
    configurationPid = HubServer.CONFIGURATION,
    configurationPolicy = ConfigurationPolicy.REQUIRE,
    immediate = true,
    service = HubServer.class)
@Designate(ocd = GrpcServer.Settings.class)
public final class GrpcServer implements HubServer, Health {
  /** How long the removal of a protocol waits for its calls to store their data. */
  private static final Duration END_DEADLINE = Duration.ofSeconds(6);

  /** A client that has sent nothing for this long is assumed to have no data in transit. */
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** The server's configuration. */
  @ObjectClassDefinition(name = "Millrace server", description = "The gRPC port of a hub.")
  public @interface Settings {
    @AttributeDefinition(description = "The address to listen on.")
    String bind() default "127.0.0.1";

    @AttributeDefinition(
        description = "The port to listen on. 0 picks any free port.",
        min = "0",
        max = "65535")
    int port() default 9876;
  }

  private final Hub hub;
  private final Access access;
  private Access.@Nullable TlsIdentity identity;
  private final Settings settings;
  private final Listener listener;
  private final Calls calls;
  private final VitalThread ticker =
      new VitalThread("millrace-server", "watches the senders of large messages", this::tick);
  private volatile @Nullable InetSocketAddress address;
  private volatile @Nullable ServiceRegistration<Health> health;

  @Activate
  public GrpcServer(Settings settings, @Reference Hub hub, @Reference Access access) {
    this.access = access;
    Connections.quietenLibraries();
    this.hub = hub;
    this.settings = settings;
    this.listener = new Listener(hub.clients());
    this.calls = new Calls(hub.clients(), access);
  }

  @Reference(service = LoggerFactory.class)
  @Nullable Logger log;

  /**
   * Opens the port. This runs after the protocols have been bound, because Rerun's SDK never
   * retries, and so must not find the port open without them.
   */
  @Activate
  void listen(BundleContext context) throws Exception {
    StickyPort sticky = new StickyPort(context);
    try {
      address =
          Activation.logged(
              requireNonNull(log),
              () -> {
                renewTls();
                return listener.start(
                    settings.bind(),
                    settings.port() == 0 ? sticky.orElse(0) : settings.port(),
                    calls);
              });
    } catch (MillraceException e) {
      listener.stop();
      throw e;
    }
    sticky.note(address().getPort());
    ticker.start();
    // Registered only now, since the hub follows all Health services and this component needs the
    // hub.
    health = context.registerService(Health.class, this, null);
  }

  private void renewTls() {
    Access.TlsIdentity current = access.identity();
    if (current != null && !current.equals(identity)) {
      identity = current;
      listener.useTls(Certificates.forServer(current));
    }
  }

  private void tick() throws InterruptedException {
    while (!ticker.isRetired()) {
      ticker.pause(TICK_NANOS);
      listener.tick();
      renewTls();
    }
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  void addProtocol(Protocol protocol) {
    calls.add(protocol);
  }

  void removeProtocol(Protocol protocol) {
    calls.end(protocol::equals);
    waitUntil(() -> calls.haveEnded(protocol::equals), END_DEADLINE);
    calls.forget(protocol);
  }

  @Override
  public InetSocketAddress address() {
    return requireNonNull(address);
  }

  @Override
  public String url() {
    InetSocketAddress near =
        address().getAddress().isAnyLocalAddress()
            ? new InetSocketAddress(InetAddress.getLoopbackAddress(), address().getPort())
            : address();
    return "rerun+"
        + (access.identity() == null ? "http" : "https")
        + "://"
        + Clients.describe(near)
        + "/proxy";
  }

  @Override
  public @Nullable String problem() {
    return ticker.isRetired() ? null : Health.of(ticker, listener).problem();
  }

  /** Clients that are still sending get two thirds of the deadline to finish. */
  @Override
  public boolean stop(Duration deadline) {
    long start = System.nanoTime();
    listener.refuseNew();
    // While writers wait for the disk, their data is not moving, and taking more would exceed the
    // disk limit.
    if (!hub.waitsForDisk()) {
      waitUntil(() -> calls.areQuiet(QUIET_NANOS), deadline.multipliedBy(2).dividedBy(3));
    }
    calls.end(protocol -> true);
    hub.drain();
    return close(deadline.minusNanos(System.nanoTime() - start));
  }

  @Deactivate
  void deactivate() {
    requireNonNull(health).unregister();
    listener.refuseNew();
    calls.end(protocol -> true);
    close(END_DEADLINE);
  }

  private boolean close(Duration deadline) {
    boolean ended = waitUntil(() -> calls.haveEnded(protocol -> true), deadline);
    ticker.retire();
    listener.stop();
    calls.close();
    return ended;
  }

  private static boolean waitUntil(BooleanSupplier condition, Duration deadline) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > deadline.toNanos()) {
        return false;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
    return true;
  }
}
