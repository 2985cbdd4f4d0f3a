package dev.millrace.protocol.flight;

import dev.millrace.api.read.Recordings;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.ThreadedCall;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.rrd.FlightMessages;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.internal.transport.Methods;
import dev.millrace.query.QueryException;
import io.grpc.Status;
import java.util.stream.Stream;

/** Flight's {@code DoAction}. An action has one result, in JSON. */
final class ActionCall extends ThreadedCall {
  /** The actions that a hub offers. */
  enum Action {
    STATUS("status", "Gives the hub's status as JSON. It takes no body."),
    DROP("drop", "Deletes the recording that the body names. It needs the admin token."),
    DROP_TABLE(
        "drop_table", "Deletes the kept table that the body names. It needs the admin token.");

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
  private final boolean hasToken;

  ActionCall(CallStart start, Hub hub, HubAdmin admin, HubTables tables, Recordings recordings) {
    super(start);
    this.hub = hub;
    this.admin = admin;
    this.tables = tables;
    this.recordings = recordings;
    this.hasToken = admin.accepts(start.headers().get(Methods.AUTHORIZATION));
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
    requireToken();
    try {
      return admin.drop(name);
    } catch (QueryException e) {
      throw recordings.ids().stream().anyMatch(store -> store.isNamed(name))
          ? e
          : NotFound.because(e);
    }
  }

  private String dropTable(String name) {
    requireToken();
    try {
      tables.drop(name);
      return name;
    } catch (QueryException unknown) {
      throw NotFound.because(unknown);
    }
  }

  private void requireToken() {
    if (!hasToken) {
      throw Status.UNAUTHENTICATED
          .withDescription(
              "changing the hub needs the header 'authorization: Bearer TOKEN', with the token from the file "
                  + HubAdmin.TOKEN_FILE
                  + " in its data directory")
          .asRuntimeException();
    }
  }
}
