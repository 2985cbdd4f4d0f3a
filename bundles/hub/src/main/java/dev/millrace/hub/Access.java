package dev.millrace.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.subscribe.Subscriptions;
import dev.millrace.api.table.Table;
import dev.millrace.hub.net.JsonCodec;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.LocalAccess;
import dev.millrace.internal.hub.PluginStatus;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.transport.Methods;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Gives a front end in this process what gRPC clients get, under the same limits. */
final class Access implements LocalAccess {
  private final HubContext hub;
  private final Administration admin;
  private final Map<
          MethodDescriptor<InputStream, InputStream>, ServerCallHandler<InputStream, InputStream>>
      routes;
  private final Supplier<AdminToken> token;

  Access(
      HubContext hub,
      Administration admin,
      Map<MethodDescriptor<InputStream, InputStream>, ServerCallHandler<InputStream, InputStream>>
          routes,
      Supplier<AdminToken> token) {
    this.hub = hub;
    this.admin = admin;
    this.routes = routes;
    this.token = token;
  }

  @Override
  public String adminToken() {
    return token.get().text;
  }

  @Override
  public Recordings recordings() {
    return hub.recordings();
  }

  @Override
  public StoreStatus status(Reading recording) throws InterruptedException {
    return Administration.describe(hub, List.of(recording.summary())).get(0);
  }

  @Override
  public PluginStatus plugins() throws InterruptedException {
    return admin.plugins();
  }

  @Override
  public void setStrategy(String name) throws InterruptedException {
    admin.setStrategy(name);
  }

  @Override
  public void setSubscriber(String name, boolean running) throws InterruptedException {
    admin.setSubscriber(name, running);
  }

  @Override
  public Table table(String name, Map<String, String> options) throws InterruptedException {
    return new Catalog(hub).table(name, options);
  }

  @Override
  public Subscriptions subscriptions() throws InterruptedException {
    return hub.gate().await().subscriptions();
  }

  @Override
  public void export(Selection selection, Caller caller, Consumer<Message> output)
      throws InterruptedException {
    LocalCall call = new LocalCall(Methods.EXPORT, caller, null, output);
    Status status =
        call.run(requireNonNull(routes.get(Methods.EXPORT)), JsonCodec.write(selection));
    if (!status.isOk()) {
      throw new HubException(describe(status), status.getCode() == Status.Code.INVALID_ARGUMENT);
    }
    if (Methods.count(call.trailers(), Methods.REFUSED) > 0) {
      throw new InputException(
          "the journal is damaged",
          Methods.notes(call.trailers()).get(0) + ". `millrace export` saves the rest");
    }
  }

  @Override
  public Ending serveViewer(String name, Caller caller, Answers answers)
      throws InterruptedException {
    Status status =
        Status.UNIMPLEMENTED.withDescription("this port serves only ReadMessages and ReadTables");
    for (MethodDescriptor<InputStream, InputStream> method :
        List.of(Methods.READ, Methods.READ_TABLES)) {
      if (method.getFullMethodName().equals(name)) {
        status =
            new LocalCall(method, caller, answers, null)
                .run(requireNonNull(routes.get(method)), new byte[0]);
      }
    }
    return new Ending(status.getCode().value(), describe(status));
  }

  private static String describe(Status status) {
    return Objects.requireNonNullElse(status.getDescription(), status.getCode().toString());
  }
}
