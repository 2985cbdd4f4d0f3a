package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.health.Health;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.HubFullException;
import dev.millrace.internal.hub.HubStatus;
import java.net.SocketAddress;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Limits how many calls of each kind are open, and counts the messages of each call. */
final class ClientRegistry implements Clients, Health {
  private final ClientLimits limits;
  private final HubLog log;
  private final Map<ClientLimits.Kind, Semaphore> places = new EnumMap<>(ClientLimits.Kind.class);
  private final Set<Admitted> open = ConcurrentHashMap.newKeySet();
  private final AtomicLong refusedClients = new AtomicLong();
  private final AtomicLong allSkippedRows = new AtomicLong();

  ClientRegistry(ClientLimits limits, HubLog log) {
    this.limits = limits;
    this.log = log;
    for (ClientLimits.Kind kind : ClientLimits.Kind.values()) {
      places.put(kind, new Semaphore(limits.calls(kind)));
    }
  }

  @Override
  public ClientLimits limits() {
    return limits;
  }

  @Override
  public Client admit(ClientLimits.Kind kind, @Nullable SocketAddress address) {
    Semaphore free = requireNonNull(places.get(kind));
    if (!free.tryAcquire()) {
      refused(address, describeFull(kind));
      throw new HubFullException(describeFull(kind));
    }
    Admitted client = new Admitted(Clients.describe(address), free);
    open.add(client);
    return client;
  }

  private String describeFull(ClientLimits.Kind kind) {
    return "the hub has "
        + limits.calls(kind)
        + " "
        + kind.plural
        + ", which is its limit; "
        + limits.remedy(kind);
  }

  @Override
  public void refused(@Nullable SocketAddress address, String cause) {
    refusedClients.incrementAndGet();
    warn(Clients.describe(address) + ": refused, since " + cause);
  }

  @Override
  public void warn(String message) {
    log.warnOfClient(message);
  }

  /** A writer that is refused loses all that it logs, because Rerun's SDK does not try again. */
  @Override
  public @Nullable String problem() {
    return requireNonNull(places.get(ClientLimits.Kind.WRITER)).availablePermits() > 0
        ? null
        : "new writers are refused, since " + describeFull(ClientLimits.Kind.WRITER);
  }

  /** The open calls that have a role to show, sorted by address. */
  List<HubStatus.Client> statuses() {
    return open.stream()
        .filter(client -> !client.role.isEmpty())
        .map(
            client ->
                new HubStatus.Client(
                    client.address,
                    client.role,
                    client.messages.get(),
                    client.refused.get(),
                    client.skippedRows.get()))
        .sorted(Comparator.comparing(HubStatus.Client::address))
        .toList();
  }

  long refusedClients() {
    return refusedClients.get();
  }

  long skippedRows() {
    return allSkippedRows.get();
  }

  private final class Admitted implements Client {
    final String address;
    final Semaphore place;
    final AtomicLong messages = new AtomicLong();
    final AtomicLong refused = new AtomicLong();
    final AtomicLong skippedRows = new AtomicLong();
    volatile String role = "";

    Admitted(String address, Semaphore place) {
      this.address = address;
      this.place = place;
    }

    @Override
    public String address() {
      return address;
    }

    @Override
    public void showAs(String given) {
      role = given;
    }

    @Override
    public void countMessages(long count) {
      messages.addAndGet(count);
    }

    @Override
    public void countRefused() {
      refused.incrementAndGet();
    }

    @Override
    public void countSkippedRows(long count) {
      skippedRows.addAndGet(count);
      allSkippedRows.addAndGet(count);
    }

    @Override
    public void close() {
      if (open.remove(this)) {
        place.release();
      }
    }
  }
}
