package dev.millrace.hub;

import dev.millrace.hub.net.ClientLimits.Kind;
import dev.millrace.hub.net.JsonCodec;
import dev.millrace.internal.hub.Hubs;
import dev.millrace.internal.transport.Methods;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/** Which kind of call serves each of the hub's methods. */
final class Routes {
  @FunctionalInterface
  private interface Change {
    String apply(String name) throws InterruptedException;
  }

  private final Map<
          MethodDescriptor<InputStream, InputStream>, ServerCallHandler<InputStream, InputStream>>
      handlers = new HashMap<>();
  private final HubContext hub;
  private final Calls calls;

  private final Supplier<AdminToken> token;

  Routes(HubContext hub, Calls calls, Supplier<AdminToken> token) {
    this.hub = hub;
    this.calls = calls;

    this.token = token;
  }

  Map<MethodDescriptor<InputStream, InputStream>, ServerCallHandler<InputStream, InputStream>> all(
      Administration admin, AtomicLong skippedRows, RequestCall.Answer status) {

    add(Methods.WRITE, Kind.WRITER, call -> new WriteCall(hub, call));
    add(Methods.READ, Kind.READER, call -> new ReadCall(hub, call, skippedRows));
    add(Methods.WRITE_TABLE, Kind.UPLOAD, call -> new WriteTableCall(hub, call));
    add(Methods.READ_TABLES, Kind.READER, call -> new ReadTablesCall(hub, call));
    add(Methods.PUT, Kind.UPLOAD, call -> new PutCall(hub, call));
    add(Methods.GET, Kind.READER, call -> new GetCall(hub, call));
    add(Methods.LIST_FLIGHTS, Kind.READER, call -> new DescribeCall(hub, call, true));
    add(Methods.FLIGHT_INFO, Kind.READER, call -> new DescribeCall(hub, call, false));
    add(Methods.EXPORT, Kind.READER, call -> new ExportCall(hub, call));
    add(Methods.STATUS, Kind.COMMAND, call -> new RequestCall(hub, call, status));
    add(
        Methods.STORES,
        Kind.COMMAND,
        call -> new RequestCall(hub, call, request -> Administration.stores(hub)));
    add(
        Methods.PLUGINS,
        Kind.COMMAND,
        call -> new RequestCall(hub, call, request -> admin.plugins()));
    addChange(Methods.SET_STRATEGY, admin::setStrategy);
    addChange(Methods.START_SUBSCRIBER, name -> admin.setSubscriber(name, true));
    addChange(Methods.STOP_SUBSCRIBER, name -> admin.setSubscriber(name, false));
    addChange(Methods.DROP, admin::drop);
    addChange(Methods.DROP_TABLE, admin::dropTable);
    return handlers;
  }

  private void add(
      MethodDescriptor<InputStream, InputStream> method,
      Kind kind,
      Function<ServerCall<InputStream, InputStream>, Call> factory) {
    handlers.put(method, calls.handler(kind, (call, headers) -> factory.apply(call)));
  }

  private void addChange(MethodDescriptor<InputStream, InputStream> method, Change change) {
    handlers.put(
        method,
        calls.handler(
            Kind.COMMAND,
            (call, headers) ->
                new RequestCall(
                    hub,
                    call,
                    request -> {
                      hub.gate().await();
                      if (!token.get().isIn(headers)) {
                        throw Status.UNAUTHENTICATED
                            .withDescription(
                                "changing the hub needs the token from the file "
                                    + Hubs.TOKEN_FILE
                                    + " in its data directory")
                            .asRuntimeException();
                      }
                      return new Methods.Named(
                          change.apply(JsonCodec.read(request, Methods.Named.class).name()));
                    })));
  }
}
