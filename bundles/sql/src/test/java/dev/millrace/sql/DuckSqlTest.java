package dev.millrace.sql;

import static dev.millrace.fixtures.Recordings.BLOB;
import static dev.millrace.fixtures.Recordings.FRAME;
import static dev.millrace.fixtures.Recordings.VALUE;
import static dev.millrace.fixtures.Recordings.blob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.Message;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.QueryResult;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Fleet;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Runs;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.inputs.LocalRuns;
import dev.millrace.internal.query.Chooser;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.query.QueryException;
import dev.millrace.store.MemoryStore;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements on a real DuckDB. */
class DuckSqlTest {
  private static final String SCALARS = "Scalars:scalars";

  private final Fleet fleet =
      new Fleet()
          .run("a", "2025-06-01T10:00:00Z")
          .fixed("/__properties/robot", "name", "r1")
          .log("/motor/temp", 1, SCALARS, 90.0)
          .log("/motor/temp", 1, SCALARS, 20.0)
          .run("b", "2025-06-02T10:00:00Z")
          .fixed("/__properties/robot", "name", "r2")
          .log("/motor/temp", 1, SCALARS, 70f)
          .log("/motor/temp", 5, SCALARS, 85f)
          .log("/log", 6, "TextLog:text", "hot");

  /** The requests whose rows were read. */
  private final List<String> read = new CopyOnWriteArrayList<>();

  private Recordings recordings() {
    Iterator<Message> rest = fleet.messages().iterator();
    return new MergedRecordings(
        List.of(
            Shelf.of(
                MemoryStore.load(
                        most -> rest.hasNext() ? MessageBatch.of(List.of(rest.next())) : null)
                    .stores(),
                Holding.Repeats.NONE)),
        ReadingMemory.about(64 << 20));
  }

  private List<String> sql(String statement) throws InterruptedException {
    return sql(statement, QueryRequest.of(RecordingChoice.ALL, null, List.of(), Span.ALL));
  }

  private List<String> sql(String statement, QueryRequest scope) throws InterruptedException {
    Recordings recordings = recordings();
    return Fleet.lines(
        new DuckSql()
            .run(
                statement,
                new Runs() {
                  @Override
                  public List<StoreStatus> stores(RecordingChoice choice) {
                    return LocalRuns.describe(choice, recordings);
                  }

                  @Override
                  public List<String> entities(RecordingChoice choice) {
                    return Chooser.entities(choice, recordings);
                  }

                  @Override
                  public QueryResult query(QueryRequest request) {
                    read.addAll(
                        request.select().isEmpty()
                            ? List.of()
                            : List.of(request.entity() + " " + request.select()));
                    return Requests.run(
                        request, recordings, recordings::open, UnaryOperator.identity());
                  }

                  @Override
                  public List<String> tableNames() {
                    return List.of("limits");
                  }

                  @Override
                  public QueryResult table(String name, Map<String, String> options) {
                    return QueryResult.of(
                        StateTable.builder().numbers("most").row(80).build().toTable().reader());
                  }

                  @Override
                  public void close() {}
                },
                scope,
                200_000_000));
  }

  @Test
  void aStatementReadsOnlyTheColumnsThatItUses() throws Exception {
    assertThat(
            sql(
                """
        SELECT recording_id, max(scalars) AS peak, '/log' AS note FROM "/motor/temp" JOIN recordings USING (application_id, recording_id), limits
        WHERE "robot.name" = $$r2$$ GROUP BY ALL HAVING peak > max(most);"""))
        .containsExactly("recording_id peak note", "b 85.0 /log");
    assertThat(read).containsExactly("/motor/temp [application_id, recording_id, scalars]");
    assertThat(sql("SELECT count(*) AS n FROM \"/motor/temp\"")).containsExactly("n", "4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) AS n FROM '/motor/temp' a JOIN '/motor/temp' b ON a.scalars > b.scalars",
        "WITH t AS (FROM '/motor/temp') SELECT count(*) AS n FROM t a, t b WHERE a.scalars > b.scalars",
        "CREATE TABLE t AS FROM '/motor/temp'; SELECT count(*) + 2 AS n FROM t",
        "SELECT a + b + 2 AS n FROM (PIVOT '/motor/temp' ON recording_id USING count(*) GROUP BY application_id)",
        "SELECT count(*) AS n FROM (SELECT 1 FROM '/motor/temp' a JOIN '/motor/temp' b ON a.scalars > b.scalars UNION ALL SELECT frame FROM '/log' WHERE 1 = 0)",
        "WITH RECURSIVE r(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM r, '/motor/temp' WHERE scalars = 90 AND i < 5) SELECT count(*) AS n FROM r",
        "SELECT count(t) + 2 AS n FROM '/motor/temp' t -- the whole row"
      })
  void aTableCanBeReadInAnyWay(String statement) throws Exception {
    assertThat(sql(statement)).containsExactly("n", "6");
  }

  @Test
  void anEntityHasARowForEachLoggedRowOnAnyTimeline() throws Exception {
    RowId split = RowId.next();
    fleet
        .run("c", "2025-06-03T10:00:00Z")
        .fixed("/x", "unit", "V")
        .log("/x", 1, "A:size", 1L, 2L)
        .add(
            "/x",
            Row.builder().at(Timeline.duration("clock"), 1_000_000_001).with(VALUE, 0.5).build())
        .add(
            "/x",
            Row.builder().id(split).at(FRAME, 2).with(BLOB.descriptor(), blob(new byte[3])).build())
        .add(
            "/x",
            Row.builder()
                .id(split)
                .at(FRAME, 2)
                .with(
                    ComponentDescriptor.of("B:size"),
                    Cell.of(DataType.of(TypeKind.INT64), List.of(7)))
                .build());
    assertThat(sql("SELECT * EXCLUDE (application_id) FROM '/x' ORDER BY frame"))
        .containsExactly(
            "recording_id clock frame A:size B:size blob scalars unit",
            "c null 1 [1, 2] null null null V",
            "c null 2 null 7 3 bytes null V",
            "c 1000000001 null null null null 0.5 V");
  }

  @Test
  void theOptionsLimitRecordingsAndRange() throws Exception {
    assertThat(
            sql(
                "SELECT scalars, (SELECT count(*) FROM recordings) AS n FROM '/motor/temp'",
                QueryRequest.of(
                    RecordingChoice.named("b"), "frame", List.of(), Span.between("+1", null))))
        .containsExactly("scalars n", "85.0 1");
  }

  @Test
  void tablesAreShownDescribedAndSuggested() throws Exception {
    assertThat(sql("show tables"))
        .containsExactly("name", "/log", "/motor/temp", "recordings", "limits");
    assertThat(sql("SELECT name FROM (SHOW TABLES) WHERE name LIKE '/%'"))
        .containsExactly("name", "/log", "/motor/temp");
    assertThat(sql("SELECT column_name, column_type FROM (DESCRIBE \"/log\")"))
        .endsWith("recording_id VARCHAR", "frame BIGINT", "text VARCHAR");
    assertThat(read).isEmpty();
    assertThatThrownBy(() -> sql("FROM \"/motor/tmp\""))
        .hasMessageContaining("the nearest are \"/motor/temp\"");
    assertThatThrownBy(() -> sql("SELECT scalar FROM \"/motor/temp\""))
        .isInstanceOf(QueryException.class)
        .hasMessageStartingWith("Binder Error")
        .hasMessageContaining("scalars");
    assertThatThrownBy(() -> sql("SELECT text::INT FROM \"/log\""))
        .isInstanceOf(QueryException.class)
        .hasMessageStartingWith("Conversion Error");
    assertThatThrownBy(() -> sql("SELECT if(range < 900000, '1', 'x')::INT FROM range(1000000)"))
        .isInstanceOf(QueryException.class)
        .hasMessageStartingWith("Conversion Error");
  }

  @Test
  void noExtensionIsDownloaded() throws Exception {
    assertThatThrownBy(() -> sql("INSTALL nothing FROM '/nowhere'"))
        .hasMessageContaining("downloads no extensions");
    assertThat(sql("SELECT current_setting('autoinstall_known_extensions') AS is_on"))
        .containsExactly("is_on", "false");
  }
}
