package dev.millrace.protocol.admin;

import dev.millrace.api.read.Recordings;
import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.query.Chooser;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.internal.transport.Methods;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * The calls behind {@code list}, {@code stats}, {@code export} and the commands that change a hub.
 */
@Component
public final class AdminProtocol implements Protocol {
  /** Changes the thing that has a name. */
  @FunctionalInterface
  private interface Change {
    void apply(String name) throws InterruptedException;
  }

  private final Hub hub;
  private final HubAdmin admin;
  private final HubTables tables;
  private final Recordings recordings;

  @Activate
  public AdminProtocol(
      @Reference Hub hub,
      @Reference HubAdmin admin,
      @Reference HubTables tables,
      @Reference Recordings recordings) {
    this.hub = hub;
    this.admin = admin;
    this.tables = tables;
    this.recordings = recordings;
  }

  @Override
  public List<Route> routes() {
    return List.of(
        new Route(
            Methods.EXPORT, ClientLimits.Kind.READER, start -> new ExportCall(start, recordings)),
        open(Methods.STATUS, request -> hub.status()),
        open(
            Methods.STORES,
            request -> admin.stores(JsonCodec.read(request, RecordingChoice.class))),
        open(
            Methods.ENTITIES,
            request ->
                Chooser.entities(JsonCodec.read(request, RecordingChoice.class), recordings)),
        open(Methods.TABLES, request -> tables.names()),
        // Whoever can log to a recording can set its properties too, so this needs no token.
        open(
            Methods.TAG,
            request -> {
              Methods.Tagging tags = JsonCodec.read(request, Methods.Tagging.class);
              admin.tag(tags.recordings(), tags.properties());
              return Map.of();
            }),
        open(Methods.PLUGINS, request -> admin.plugins()),
        change(Methods.SET_STRATEGY, admin::setStrategy),
        change(Methods.START_SUBSCRIBER, name -> admin.setSubscriber(name, true)),
        change(Methods.STOP_SUBSCRIBER, name -> admin.setSubscriber(name, false)),
        change(Methods.DROP_TABLE, tables::drop),
        guarded(
            Methods.DROP_ENTITIES,
            request -> {
              Methods.Contents some = JsonCodec.read(request, Methods.Contents.class);
              return admin.drop(some.recording(), some.contents());
            }),
        guarded(Methods.DROP, request -> new Methods.Named(admin.drop(nameIn(request)))));
  }

  private static Route open(
      MethodDescriptor<InputStream, InputStream> method, RequestCall.Answer answer) {
    return new Route(method, ClientLimits.Kind.COMMAND, start -> new RequestCall(start, answer));
  }

  private static String nameIn(byte[] request) {
    return JsonCodec.read(request, Methods.Named.class).name();
  }

  private Route change(MethodDescriptor<InputStream, InputStream> method, Change change) {
    return guarded(
        method,
        request -> {
          String name = nameIn(request);
          change.apply(name);
          return new Methods.Named(name);
        });
  }

  private Route guarded(
      MethodDescriptor<InputStream, InputStream> method, RequestCall.Answer answer) {
    RequestCall.Answer refusal =
        request -> {
          throw Status.UNAUTHENTICATED
              .withDescription(
                  "changing the hub needs the token from the file "
                      + HubAdmin.TOKEN_FILE
                      + " in its data directory")
              .asRuntimeException();
        };
    return new Route(
        method,
        ClientLimits.Kind.COMMAND,
        start ->
            new RequestCall(
                start,
                admin.accepts(start.headers().get(Methods.AUTHORIZATION)) ? answer : refusal));
  }
}
