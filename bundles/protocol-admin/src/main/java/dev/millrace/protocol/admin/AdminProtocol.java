package dev.millrace.protocol.admin;

import dev.millrace.api.read.Recordings;
import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.ClientLimits;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.query.Chooser;
import dev.millrace.internal.text.Units;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.internal.transport.Methods;
import io.grpc.MethodDescriptor;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * The calls behind {@code list}, {@code stats}, {@code export} and the commands that change a hub.
 */
@Component
public final class AdminProtocol implements Protocol {
  /** Changes the strategy, subscriber or table of the given name. */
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
            Methods.EXPORT,
            Role.READ,
            ClientLimits.Kind.READER,
            start -> new ExportCall(start, recordings, tables)),
        new Route(
            Methods.BACKUP,
            Role.READ,
            ClientLimits.Kind.UPLOAD,
            start -> new BackupCall(start, admin)),
        question(Methods.STATUS, request -> hub.status()),
        question(
            Methods.STORES,
            request -> admin.stores(JsonCodec.read(request, RecordingChoice.class))),
        question(
            Methods.ENTITIES,
            request ->
                Chooser.entities(JsonCodec.read(request, RecordingChoice.class), recordings)),
        question(Methods.TABLES, request -> tables.names()),
        question(Methods.PLUGINS, request -> admin.plugins()),
        // Whoever can log to a recording can set its properties too.
        action(
            Methods.TAG,
            Role.WRITE,
            pass ->
                request -> {
                  Methods.Tagging tags = JsonCodec.read(request, Methods.Tagging.class);
                  admin.tag(tags.recordings(), tags.properties());
                  pass.record(
                      Methods.brief(
                          "set "
                              + String.join(" ", tags.properties())
                              + " on "
                              + String.join(", ", tags.recordings())));
                  return Map.of();
                }),
        change(Methods.SET_STRATEGY, "chose the strategy", admin::setStrategy),
        change(
            Methods.START_SUBSCRIBER,
            "started the subscriber",
            name -> admin.setSubscriber(name, true)),
        change(
            Methods.STOP_SUBSCRIBER,
            "stopped the subscriber",
            name -> admin.setSubscriber(name, false)),
        change(Methods.DROP_TABLE, "dropped the table", tables::drop),
        action(
            Methods.DROP_ENTITIES,
            Role.ADMIN,
            pass ->
                request -> {
                  Methods.Contents some = JsonCodec.read(request, Methods.Contents.class);
                  Map<String, Integer> dropped = admin.drop(some.recordings(), some.contents());
                  String rules = String.join(" ", some.contents());
                  dropped.forEach(
                      (recording, count) ->
                          pass.record(
                              "dropped "
                                  + Units.count(count, "entity")
                                  + " of "
                                  + recording
                                  + ": "
                                  + rules));
                  return new Methods.EntityCounts(dropped);
                }),
        action(
            Methods.DROP_ALL,
            Role.ADMIN,
            pass ->
                request -> {
                  admin
                      .dropAll(JsonCodec.read(request, Methods.Dropping.class).recordings())
                      .forEach(dropped -> pass.record("dropped the recording " + dropped));
                  return Map.of();
                }),
        action(
            Methods.DROP,
            Role.ADMIN,
            pass ->
                request -> {
                  String dropped = admin.drop(nameIn(request));
                  pass.record("dropped the recording " + dropped);
                  return new Methods.Named(dropped);
                }));
  }

  private static Route question(
      MethodDescriptor<InputStream, InputStream> method, RequestCall.Answer answer) {
    return action(method, Role.READ, pass -> answer);
  }

  private static Route action(
      MethodDescriptor<InputStream, InputStream> method,
      Role role,
      Function<Access.Pass, RequestCall.Answer> answer) {
    return new Route(
        method,
        role,
        ClientLimits.Kind.COMMAND,
        start -> new RequestCall(start, answer.apply(start.pass())));
  }

  private static String nameIn(byte[] request) {
    return JsonCodec.read(request, Methods.Named.class).name();
  }

  private static Route change(
      MethodDescriptor<InputStream, InputStream> method, String deed, Change change) {
    return action(
        method,
        Role.ADMIN,
        pass ->
            request -> {
              String name = nameIn(request);
              change.apply(name);
              pass.record(deed + " " + name);
              return new Methods.Named(name);
            });
  }
}
