package dev.millrace.protocol.flight;

import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.ThreadedCall;
import dev.millrace.internal.rrd.FlightMessages;

/** Flight's {@code ListActions}. */
final class ListActionsCall extends ThreadedCall {
  ListActionsCall(CallStart start) {
    super(start);
  }

  @Override
  protected void serve() throws InterruptedException {
    request();
    for (ActionCall.Action action : ActionCall.Action.values()) {
      reply(FlightMessages.actionType(action.type, action.description));
    }
  }
}
