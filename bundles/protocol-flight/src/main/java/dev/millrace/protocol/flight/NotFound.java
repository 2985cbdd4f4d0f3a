package dev.millrace.protocol.flight;

import dev.millrace.internal.transport.Methods;
import dev.millrace.query.QueryException;
import io.grpc.Status;

/** Makes the status that Flight prescribes for a flight or an action that the server lacks. */
final class NotFound {
  private NotFound() {}

  static RuntimeException because(QueryException unknown) {
    return Status.NOT_FOUND
        .withDescription(Methods.brief(String.valueOf(unknown.getMessage())))
        .asRuntimeException();
  }
}
