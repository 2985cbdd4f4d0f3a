package dev.millrace.protocol.flight;

import dev.millrace.api.read.Recordings;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.ThreadedCall;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.rrd.FlightMessages;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.internal.transport.Methods;
import dev.millrace.query.QueryException;
import java.util.stream.Stream;

/** Flight's {@code DoAction}. An action has one result, in JSON. */
final class ActionCall extends ThreadedCall {
  /** The actions that a hub offers. */
  enum Action {
    STATUS("status", "Gives the hub's status as JSON. It takes no body."),
    DROP("drop", "Deletes the recording that the body names. It needs the role admin."),
    DROP_TABLE(
        "drop_table", "Deletes the kept table that the body names. It needs the role admin.");

    final String type;
    final String description;

    Action(String type, String description) {
      this.type = type;
      this.description = description;
    }

    static Action named(String type) {
      for (Action action : values()) {
        if (action.type.equals(type)) {
          return action;
        }
      }
      throw NotFound.because(
          new QueryException(
              "action", type, Stream.of(values()).map(action -> action.type).toList()));
    }
  }

  private final Hub hub;
  private final HubAdmin admin;
  private final HubTables tables;
  private final Recordings recordings;

  ActionCall(CallStart start, Hub hub, HubAdmin admin, HubTables tables, Recordings recordings) {
    super(start);
    this.hub = hub;
    this.admin = admin;
    this.tables = tables;
    this.recordings = recordings;
  }

  @Override
  protected void serve() throws InterruptedException {
    FlightMessages.Action request = FlightMessages.readAction(request());
    Object result =
        switch (Action.named(request.type())) {
          case STATUS -> hub.status();
          case DROP -> new Methods.Named(dropRecording(request.body()));
          case DROP_TABLE -> new Methods.Named(dropTable(request.body()));
        };
    reply(FlightMessages.wrap(JsonCodec.write(result)));
  }

  private String dropRecording(String name) throws InterruptedException {
    pass.require(Role.ADMIN);
    try {
      String dropped = admin.drop(name);
      pass.record("dropped the recording " + dropped);
      return dropped;
    } catch (QueryException e) {
      throw recordings.ids().stream().anyMatch(store -> store.isNamed(name))
          ? e
          : NotFound.because(e);
    }
  }

  private String dropTable(String name) {
    pass.require(Role.ADMIN);
    try {
      tables.drop(name);
      pass.record("dropped the table " + name);
      return name;
    } catch (QueryException unknown) {
      throw NotFound.because(unknown);
    }
  }
}
