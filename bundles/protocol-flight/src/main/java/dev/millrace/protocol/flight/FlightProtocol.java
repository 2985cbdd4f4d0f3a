package dev.millrace.protocol.flight;

import dev.millrace.api.read.Recordings;
import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.transport.Methods;
import io.grpc.MethodDescriptor;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Arrow Flight, by which dataframe libraries query a hub and send it tables. */
@Component
public final class FlightProtocol implements Protocol {
  private final Hub hub;
  private final HubAdmin admin;
  private final HubTables tables;
  private final Recordings recordings;
  private final OnDemandCodecs codecs;
  private final AtomicInteger openQueries = new AtomicInteger();

  @Activate
  public FlightProtocol(
      @Reference Hub hub,
      @Reference HubAdmin admin,
      @Reference HubTables tables,
      @Reference Recordings recordings,
      @Reference OnDemandCodecs codecs) {
    this.hub = hub;
    this.admin = admin;
    this.tables = tables;
    this.recordings = recordings;
    this.codecs = codecs;
  }

  @Override
  public List<Route> routes() {
    return List.of(
        new Route(
            Methods.PUT,
            Role.WRITE,
            ClientLimits.Kind.UPLOAD,
            start -> new PutCall(start, hub, tables, recordings, codecs)),
        new Route(
            Methods.GET,
            Role.READ,
            ClientLimits.Kind.READER,
            start -> new GetCall(start, recordings, tables, openQueries)),
        describing(Methods.LIST_FLIGHTS, DescribeCall.Question.ALL_FLIGHTS),
        describing(Methods.FLIGHT_INFO, DescribeCall.Question.ONE_FLIGHT),
        describing(Methods.FLIGHT_SCHEMA, DescribeCall.Question.SCHEMA),
        new Route(Methods.HANDSHAKE, Role.READ, ClientLimits.Kind.UPLOAD, HandshakeCall::new),
        new Route(Methods.LIST_ACTIONS, Role.READ, ClientLimits.Kind.COMMAND, ListActionsCall::new),
        new Route(
            Methods.DO_ACTION,
            Role.READ,
            ClientLimits.Kind.COMMAND,
            start -> new ActionCall(start, hub, admin, tables, recordings)));
  }

  private Route describing(
      MethodDescriptor<InputStream, InputStream> method, DescribeCall.Question question) {
    return new Route(
        method,
        Role.READ,
        ClientLimits.Kind.READER,
        start -> new DescribeCall(start, recordings, tables, question));
  }
}
