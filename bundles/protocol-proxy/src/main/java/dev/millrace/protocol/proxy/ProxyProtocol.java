package dev.millrace.protocol.proxy;

import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.rrd.EnvelopeBatcher;
import dev.millrace.internal.transport.Methods;
import java.util.List;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The service that Rerun's SDKs log to and its viewer reads from. */
@Component
public final class ProxyProtocol implements Protocol {
  private final Hub hub;
  private final HubTables tables;
  private final EnvelopeBatcher.Decoders decoders = new EnvelopeBatcher.Decoders();

  @Activate
  public ProxyProtocol(@Reference Hub hub, @Reference HubTables tables) {
    this.hub = hub;
    this.tables = tables;
  }

  @Override
  public List<Route> routes() {
    return List.of(
        new Route(
            Methods.WRITE,
            Role.WRITE,
            ClientLimits.Kind.WRITER,
            start -> new WriteCall(start, hub, decoders)),
        new Route(
            Methods.READ, Role.READ, ClientLimits.Kind.READER, start -> new ReadCall(start, hub)),
        new Route(
            Methods.WRITE_TABLE,
            Role.WRITE,
            ClientLimits.Kind.UPLOAD,
            start -> new WriteTableCall(start, tables)),
        new Route(
            Methods.READ_TABLES,
            Role.READ,
            ClientLimits.Kind.READER,
            start -> new ReadTablesCall(start, tables)));
  }
}
