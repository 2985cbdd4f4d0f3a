package dev.millrace.sql;

import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.QueryResult;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.Runs;
import dev.millrace.internal.hub.Sql;
import dev.millrace.query.QueryException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.osgi.service.component.annotations.Component;

/** Offers SQL as a service. */
@Component
public final class DuckSql implements Sql {
  /**
   * The native libraries load in the background. That takes a while, and meanwhile the caller can
   * connect to its hub or index its files.
   */
  private final CompletableFuture<Void> loaded = CompletableFuture.runAsync(NativeLibrary::load);

  @Override
  public QueryResult run(String statement, Runs runs, QueryRequest scope, long memoryBytes)
      throws InterruptedException {
    Words words = new Words(statement);
    if (words.installs()) {
      throw new QueryException(
          "Millrace downloads no extensions of DuckDB; those for JSON, Parquet and time zones are built in");
    }
    Tables tables = new Tables(runs, scope);
    if (words.showsTables()) {
      StateTable.Builder names = StateTable.builder().text("name");
      tables.names().forEach(names::row);
      return QueryResult.of(names.build().toTable().reader());
    }
    CompletableFuture<Session> opening =
        loaded.thenApplyAsync(unused -> new Session(memoryBytes, true));
    List<SqlTable> named = null;
    try {
      named = tables.namedBy(words);
    } finally {
      if (named == null) {
        opening.thenAccept(Session::close).exceptionally(unused -> null).join();
      }
    }
    Session session;
    try {
      session = opening.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof MillraceException cause ? cause : e;
    }
    boolean started = false;
    try {
      try {
        session.start(statement, words, named);
      } catch (SQLException e) {
        if (!session.hasLostCause(e)) {
          throw e;
        }
        session.close();
        session = new Session(memoryBytes, false);
        session.start(statement, words, named);
      }
      started = true;
      return session;
    } catch (SQLException e) {
      throw session.explain(e, tables.suggestion(String.valueOf(e.getMessage())));
    } finally {
      if (!started) {
        session.close();
      }
    }
  }
}
