package dev.millrace.protocol.flight;

import dev.millrace.api.read.Recordings;
import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.transport.Methods;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Arrow Flight, by which dataframe libraries query a hub and send it tables. */
@Component
public final class FlightProtocol implements Protocol {
  private final Hub hub;
  private final HubTables tables;
  private final Recordings recordings;
  private final AtomicInteger openQueries = new AtomicInteger();

  @Activate
  public FlightProtocol(
      @Reference Hub hub, @Reference HubTables tables, @Reference Recordings recordings) {
    this.hub = hub;
    this.tables = tables;
    this.recordings = recordings;
  }

  @Override
  public List<Route> routes() {
    return List.of(
        new Route(
            Methods.PUT,
            ClientLimits.Kind.UPLOAD,
            start -> new PutCall(start, hub, tables, recordings)),
        new Route(
            Methods.GET,
            ClientLimits.Kind.READER,
            start -> new GetCall(start, recordings, tables, openQueries)),
        new Route(
            Methods.LIST_FLIGHTS,
            ClientLimits.Kind.READER,
            start -> new DescribeCall(start, recordings, tables, true)),
        new Route(
            Methods.FLIGHT_INFO,
            ClientLimits.Kind.READER,
            start -> new DescribeCall(start, recordings, tables, false)));
  }
}
