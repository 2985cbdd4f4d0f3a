package dev.millrace.protocol.catalog;

import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.transport.Methods;
import io.grpc.MethodDescriptor;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Offers Rerun's catalog protocol on the hub's gRPC port. */
@Component
public final class CatalogProtocol implements Protocol {
  private final Catalog catalog;

  @Activate
  public CatalogProtocol(@Reference Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public List<Route> routes() {
    return Stream.of(HubCatalog.QUESTIONS, HubCatalog.STREAMS, HubCatalog.CHANGES.keySet())
        .flatMap(Set::stream)
        .map(
            method ->
                new Route(
                    Methods.method(
                        Catalog.SERVICE, method, MethodDescriptor.MethodType.BIDI_STREAMING),
                    HubCatalog.CHANGES.containsKey(method) ? Role.WRITE : Role.READ,
                    ClientLimits.Kind.READER,
                    start -> new CatalogCall(start, catalog, method)))
        .toList();
  }
}
