package dev.millrace.itests.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.Timeline;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import dev.millrace.rrd.Rrds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every argument of a command has its effect, or is refused with the reason. */
class OptionsIT {
  @TempDir static Path inputs;
  private static HubProcess hub;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws Exception {
    write("a", Recordings.scalars("/a", 10, 20), Recordings.scalars("/a", 50, 60));
    write("b", Recordings.scalars("/b", 100, 110));
    write("stamped", at(Timeline.timestamp("clock"), 1_748_779_200_000_000_000L));
    write("timed", at(Timeline.duration("frame"), 5));
    Files.writeString(inputs.resolve("t.csv"), "t,v\n1,2\n");
    Files.writeString(inputs.resolve("t.jsonl"), "{\"t\": 1, \"v\": 2}\n");
    hub = new HubProcess(inputs.resolve("data"), "--no-console");
    Run.shell(
            "cd \"$1\"; \"$0\" query a.rrd --index frame -o result.arrow"
                + " && \"$0\" send a.rrd b.rrd stamped.rrd --to \"$2\"",
            inputs,
            hub.url)
        .ok();
  }

  @AfterAll
  static void stop() throws IOException {
    hub.close();
  }

  private static Message.AddChunk at(Timeline timeline, long time) {
    return Recordings.add(
        "/x", Row.builder().at(timeline, time).with(Recordings.VALUE, 1.0).build());
  }

  private static void write(String id, Message.AddChunk... chunks) throws IOException {
    StoreId store = StoreId.recording("app", id);
    Files.write(
        inputs.resolve(id + ".rrd"),
        Rrds.write(Stream.of(chunks).map(chunk -> Recordings.in(store, chunk)).toList()));
  }

  /**
   * Runs among the inputs, with the hub in {@code $URL} and a folder for results in {@code $OUT}. A
   * hub that should have been refused is ended, so that the test fails instead of waiting.
   */
  private Run run(String line) {
    return Run.shell(
        "cd \"$1\"; URL=$2 OUT=$3; "
            + (line.startsWith("serve ")
                ? "timeout 20 \"$0\" " + line + " --port 0 --no-console --data-dir $OUT"
                : "\"$0\" " + line),
        inputs,
        hub.url,
        folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          export $URL -o $OUT/x.mcap                                 | x.mcap
          optimize a.rrd -o $OUT/x.parquet                           | x.parquet
          convert t.csv -o $OUT/x.rrd.gz                             | x.rrd.gz
          demo --aircraft 1 --save $OUT/x.CSV                        | x.CSV
          query a.rrd --index frame -o $OUT/x.rrd                    | --format
          query a.rrd --index frame -o $OUT/x.json                   | --format
          query a.rrd --index frame --no-formula-guard               | --no-formula-guard has no effect
          query a.rrd --index frame --tls-ca t.csv                   | --tls-ca has no effect
          query a.rrd --index frame --at 12 --from 15                | --at goes with none of
          query $URL --recording a --index frame --at 12 --to 11     | --at goes with none of
          query a.rrd --static --fill-latest-at                      | --static goes with none of
          query a.rrd --index frame:ms                               | unknown timeline
          query a.rrd --index frame --scalars                        | --scalars has no effect
          query $URL --recording a --index frame --workers 2         | --workers has no effect
          query $URL --table catalog --entity /x                     | --entity has no effect
          stats $URL --continue-on-error --shell                     | --continue-on-error and --shell have no effect
          stats a.rrd --tls-ca t.csv                                 | --tls-ca has no effect
          stats data --index frame                                   | --index has no effect
          stats data --queue-capacity 5                              | --queue-capacity has no effect
          ingest t.csv --skip-null-times                             | --skip-null-times has no effect
          demo --aircraft 1 --continue-on-error                      | --continue-on-error has no effect
          list $URL --tls-ca t.csv                                   | does not use TLS
          ingest a.rrd --static                                      | --static has no effect
          ingest - --entity /x < a.rrd                               | --entity has no effect
          ingest <(gzip -c a.rrd) b.rrd --dates day-first            | --dates has no effect
          ingest t.jsonl --header-line 2                             | --header-line has no effect
          ingest result.arrow --decimal comma                        | --decimal has no effect
          ingest result.arrow --index other                          | --index has no effect
          ingest result.arrow --entity /x                            | --entity has no effect
          ingest t.csv --static --skip-null-times                    | --skip-null-times has no effect
          ingest a.rrd --strategy inline --workers 4                 | --workers has no effect
          ingest a.rrd --subscribers none,text-log                   | none goes with no other
          ingest a.rrd --show scalar-stats --with to=1 --with to=2   | is given twice
          print a.rrd --map x=/a:Scalars:scalars                     | --map has no effect
          verify a.rrd --index frame                                 | --index has no effect
          send a.rrd --to $URL --entity /x                           | --entity has no effect
          convert a.rrd --scalars -o $OUT/x.rrd                      | --scalars has no effect
          convert t.csv --recording app/ -o $OUT/x.rrd               | --recording
          convert a.rrd timed.rrd -o $OUT/x.rrd                      | is a duration
          demo --aircraft 1 --scalars                                | --scalars has no effect
          strategy $URL inline single --data-dir data                | one NAME
          plugins --data-dir data                                    | --data-dir has no effect
          plugins $URL --data-dir data                               | --data-dir has no effect
          serve --index t                                            | --index has no effect
          serve --continue-on-error                                  | --continue-on-error has no effect
          bench a.rrd --runs 1 --frames 0 --chart $OUT/x.png         | x.png
          bench a.rrd --runs 1 --frames 0 --scalars                  | --scalars has no effect
          bench a.rrd --frames 0 --strategies inline --workers 1,2   | --workers has no effect
          """)
  void anArgumentThatCannotHaveItsEffectIsRefused(String line, String reason) {
    assertThat(run(line).failure(2)).contains(reason);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aQueryOfATableWithOnlyAHeaderSaysThatItHasNoRows() throws IOException {
    Files.writeString(folder.resolve("bare.csv"), "t,v\n");
    assertThat(run("query $OUT/bare.csv --index t").failure(2))
        .contains("the recording bare/bare has no rows");
  }

  @Test
  void anOptionThatOneOfSeveralInputsUsesIsTaken() {
    assertThat(
            run("stats a.rrd result.arrow - t.csv --index t --entity /rig --decimal point < b.rrd")
                .ok())
        .contains("/rig", "/a", "/b");
  }

  @Test
  void dropTakesEveryNameAndDropsNoRecordingIfOneIsUnknown() throws Exception {
    for (String name : List.of("one", "two", "three")) {
      hub.send(List.of(Recordings.in(StoreId.recording("app", name), Recordings.scalar("/x", 1))));
      hub.keep(name, StateTable.builder().integers("v").row(1).build());
    }
    assertThat(run("drop $URL three nope --data-dir data").failure(2)).contains("'nope'");
    assertThat(run("drop $URL one app/one two --data-dir data").ok())
        .isEqualTo("Dropped app/one.\nDropped app/two.\n");
    assertThat(hub.client().stores())
        .extracting(StoreStatus::recordingId)
        .contains("three")
        .doesNotContain("one", "two");
    run("drop $URL one two --table --data-dir data").ok();
    assertThat(run("query $URL --table catalog --format csv").ok())
        .contains("table,three")
        .doesNotContain("table,one", "table,two");
  }

  @Test
  void convertMergesRecordingsAndTablesIntoOneAndTakesTheBlueprintsAlong() throws IOException {
    run("convert a.rrd b.rrd t.csv --recording fleet/one -o $OUT/one.rrd").ok();
    Snapshot merged = Rrds.load(Files.readAllBytes(folder.resolve("one.rrd")));
    assertThat(merged.stores())
        .extracting(StoreView::id)
        .containsExactly(StoreId.recording("fleet", "one"));
    assertThat(Recordings.cells(merged.stores().get(0))).hasSize(32);

    run("convert " + Rrds.fixture("blueprint-mid-stream") + " -o $OUT/shown.rrd").ok();
    assertThat(Rrds.load(Files.readAllBytes(folder.resolve("shown.rrd"))).stores())
        .allMatch(store -> store.id().applicationId().equals("shown"))
        .anyMatch(store -> store.activation() != null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          query a.rrd --index frame --from 70                                     | from 70 on | 10 to 59
          query a.rrd --index frame --from 30 --to 40                             | from 30 to 40 | 10 to 59
          query a.rrd --index frame --at 70                                       | at 70 | 10 to 59
          query a.rrd --index frame --at 1,2 --fill-latest-at                     | up to 2 | 10 to 59
          query a.rrd --index frame --from 30 --to 40 --not-null /a:Scalars:scalars | from 30 to 40 with column | 10 to 59
          query data --recording a --index frame --from 70                        | from 70 on | 10 to 59
          query $URL --recording a --index frame --to 5                           | up to 5 | 10 to 59
          query $URL --recording a --index frame --from 30 --to 40                | from 30 to 40 | 10 to 59
          optimize a.rrd b.rrd -o $OUT/x.rrd --index frame --from 70 --to 80      | from 70 to 80 | 10 to 109
          optimize data -o $OUT/x.rrd --index frame --contents /b --to 55         | up to 55 | 100 to 109
          export $URL -o $OUT/x.rrd --recording a --index frame --from 30 --to 40 | from 30 to 40 | 10 to 59
          export $URL -o $OUT/x.rrd --index clock --from 10s --to 30s             | from 1970-01-01T00:00:10Z | 2025-06-01T12:00:00Z to
          """)
  void aRangeThatMissesAllTheDataSaysWhereTheDataIs(String line, String asked, String data) {
    Run run = run(line);
    run.ok();
    assertThat(run.err()).containsOnlyOnce("no rows " + asked).contains("the data is from " + data);
  }

  @Test
  void aHubThatHasLetRowsGoSaysThatItsRangeIsWhatIsLeft() throws Exception {
    try (HubProcess small =
        new HubProcess(folder, "--no-console", "--no-journal", "--memory-limit", "64MB")) {
      Cell pixels = Recordings.noise(500_000);
      small.send(
          LongStream.range(0, 160)
              .mapToObj(
                  frame ->
                      Recordings.add(
                          "/camera",
                          Row.builder()
                              .at(Recordings.FRAME, frame)
                              .with(Recordings.BLOB.descriptor(), pixels)
                              .build()))
              .toList());
      assertThat(Run.millrace("query", small.url, "--index", "frame", "--from", "900").err())
          .containsPattern("no rows from 900 on; the data that is left is from \\d+ to 159");
    }
  }

  @ParameterizedTest
  @CsvSource({"--index frame --from 70", "--contents /nope"})
  void aCutThatMissesAllTheDataDoesNotReplaceItsInput(String cut) throws IOException {
    Path file = Files.copy(inputs.resolve("a.rrd"), folder.resolve("a.rrd"));
    assertThat(run("optimize $OUT/a.rrd -o $OUT/a.rrd " + cut).failure(2))
        .contains("left as it was");
    assertThat(file).hasSameBinaryContentAs(inputs.resolve("a.rrd"));
    run("optimize $OUT/a.rrd -o $OUT/a.rrd --index frame --from 55 --contents /a").ok();
  }

  @Test
  void aRangeThatFindsRowsInAnyRecordingGetsNoNote() {
    for (String line :
        List.of(
            "query a.rrd --index frame --from 59",
            "query a.rrd --index frame --at 70 --fill-latest-at",
            "optimize a.rrd b.rrd -o $OUT/x.rrd --index frame --from 12 --to 12")) {
      Run run = run(line);
      run.ok();
      assertThat(run.err()).isEmpty();
    }
  }

  @Test
  void printSaysWhenItsFilterMatchesNothing() {
    assertThat(run("print a.rrd --contents /nope").err()).contains("--contents matches no entity");
  }
}
