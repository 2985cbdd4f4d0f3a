package dev.millrace.protocol.flight;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.ReadingCall;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.query.Requests;
import org.jspecify.annotations.Nullable;

/** A call about a recording or a table that its client names. */
abstract class QueryCall extends ReadingCall {
  final HubTables tables;

  QueryCall(CallStart start, Recordings recordings, HubTables tables) {
    super(start, recordings);
    this.tables = tables;
  }

  /** Opens the recording that a user means, or with null the only one. */
  final Reading openNamed(@Nullable String name) {
    while (true) {
      Reading opened = open(Requests.pick(recordings.ids(), name));
      if (opened != null) {
        return opened;
      }
      requireOpen();
    }
  }
}
