package dev.millrace.protocol.catalog;

import org.osgi.service.component.annotations.Activate;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.hub.ClientLimits;
import org.osgi.service.component.annotations.Component;
import java.util.List;
import io.grpc.MethodDescriptor;
import dev.millrace.internal.transport.Methods;
import org.osgi.service.component.annotations.Reference;
import java.util.Set;
import java.util.stream.Stream;

import dev.millrace.internal.grpc.Protocol;

/** Offers the catalog on the hub's gRPC port. */
@Component
public final class CatalogProtocol implements Protocol {
  private final Catalog catalog;

  @Activate
  public CatalogProtocol(@Reference Catalog catalog) { this.catalog = catalog; }

  @Override
  public List<Route> routes() {
    return Stream.of(HubCatalog.QUESTIONS, HubCatalog.STREAMS, HubCatalog.CHANGES.keySet()).flatMap(Set::stream).map(method -> new Route(
        Methods.method(Catalog.SERVICE, method, MethodDescriptor.MethodType.BIDI_STREAMING), ClientLimits.Kind.READER, start -> new CatalogCall(start, catalog, method))).toList();
  }
}
