package dev.millrace.protocol.flight;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.api.table.Table;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.ReadingCall;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.query.UnknownNameException;
import dev.millrace.query.DataframeQuery;
import dev.millrace.query.QueryException;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A call about a recording or a table that its client names. */
abstract class QueryCall extends ReadingCall {
  final HubTables tables;

  QueryCall(CallStart start, Recordings recordings, HubTables tables) {
    super(start, recordings);
    this.tables = tables;
  }

  /** Starts a query. The caller closes the result. */
  final QueryResult start(QueryRequest request, UnaryOperator<DataframeQuery> tuning) {
    try {
      return Requests.run(
          request,
          recordings,
          id -> {
            requireOpen();
            return open(id);
          },
          tuning);
    } catch (UnknownNameException e) {
      throw NotFound.because(e);
    }
  }

  /** Opens the recording of this name. With null, it opens the hub's only recording. */
  final Reading openNamed(@Nullable String name) {
    while (true) {
      Reading opened = open(pick(name));
      if (opened != null) {
        return opened;
      }
      requireOpen();
    }
  }

  private StoreId pick(@Nullable String name) {
    try {
      return Requests.pick(recordings.ids(), name);
    } catch (UnknownNameException e) {
      throw NotFound.because(e);
    }
  }

  final Table tableNamed(String name, Map<String, String> options) throws InterruptedException {
    try {
      return tables.table(name, options);
    } catch (QueryException e) {
      throw tables.names().contains(name) ? e : NotFound.because(e);
    }
  }
}
