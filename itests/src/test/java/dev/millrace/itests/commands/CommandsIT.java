package dev.millrace.itests.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Recordings;
import dev.millrace.itests.Run;
import dev.millrace.rrd.RrdWriter;
import dev.millrace.rrd.Rrds;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands, as processes of the built distribution. */
class CommandsIT {
  private static final Path CLEARS = Rrds.fixture("clears");

  @TempDir Path folder;

  @Test
  void ingestReportsTheSameFromAFileAPipeAndStandardInput() {
    String counts = "{\"messages\":15,\"rows\":13,\"chunks\":5,\"entities\":4,";
    Run run = Run.millrace("ingest", CLEARS, "--json");
    assertThat(run.ok())
        .startsWith(counts)
        .contains("\"store_bytes\":", "\"seconds\":")
        .hasLineCount(1);
    assertThat(run.err()).isEmpty();
    assertThat(Run.shell("cat \"$1\" | \"$0\" ingest - --json --strategy inline", CLEARS).ok())
        .startsWith(counts);
    assertThat(
            Run.shell("\"$0\" ingest <(cat \"$1\") --json --workers 3 --queue-capacity 1", CLEARS)
                .ok())
        .startsWith(counts);
  }

  @Test
  void statsCountsEntitiesUnderTheSameKeyAsIngest() {
    assertThat(Run.millrace("stats", CLEARS, "--json").ok())
        .contains("\"entities\":4,\"per_entity\":[{\"path\":", "{\"path\":\"/tree/leaf\",")
        .doesNotContain("\"entities\":[");
  }

  @Test
  void queryFollowsClears() {
    assertThat(
            Run.millrace(
                    "query",
                    CLEARS,
                    "--index",
                    "frame",
                    "--contents",
                    "/tree/**",
                    "--fill-latest-at",
                    "--to",
                    "6",
                    "--select",
                    "frame,/tree:Scalars:scalars,tree/leaf:Scalars:scalars",
                    "--format",
                    "csv")
                .ok())
        .isEqualTo(
            """
            frame,/tree:Scalars:scalars,/tree/leaf:Scalars:scalars
            0,0.0,0.0
            2,[],0.0
            4,4.0,4.0
            6,[],[]
            """);
    assertThat(
            Run.millrace(
                    "query",
                    CLEARS,
                    "--index",
                    "frame",
                    "--at",
                    "7,5",
                    "--fill-latest-at",
                    "--select",
                    "frame,/tree/leaf:Scalars:scalars",
                    "--format",
                    "jsonl")
                .ok())
        .isEqualTo(
            """
            {"frame":5,"/tree/leaf:Scalars:scalars":[4.0]}
            {"frame":7,"/tree/leaf:Scalars:scalars":null}
            """);
  }

  @Test
  void queryTakesTimesAsPeopleWriteThem() {
    assertThat(
            Run.millrace(
                    "query",
                    Rrds.fixture("archetypes"),
                    "--index",
                    "clock",
                    "--from",
                    "2023-11-14T22:13:21Z",
                    "--select",
                    "clock,elapsed,/log:TextLog:text")
                .ok())
        .isEqualTo(
            """
            clock                 elapsed  /log:TextLog:text
            --------------------  -------  -----------------
            2023-11-14T22:13:21Z  0.5s     line 1
            2023-11-14T22:13:22Z  1s       line 2
            """);
  }

  @Test
  void queryShowsEveryArrowType() {
    assertThat(
            Run.millrace(
                    "query",
                    Rrds.fixture("arrow-types"),
                    "--index",
                    "step",
                    "--at",
                    "0",
                    "--format",
                    "jsonl")
                .ok())
        .contains(
            "uint64:value\":[18446744073709551615,null]",
            "float16:value\":[1.5,-2.0]",
            "float64:value\":[0.1,\"NaN\"]",
            "decimal128:value\":[-12.34,null]",
            "date32:value\":[\"2024-02-29\"]",
            "duration:value\":[1.5]",
            "fixed_binary:value\":[\"YWJj\",null]",
            "/dictionary:value\":[\"b\",\"a\",null,\"b\"]",
            "dense_union:value\":[{\"0\":1.5},{\"1\":[]},{\"1\":[4,5,6]},{\"0\":null}]",
            "map:value\":[[{\"key\":\"k\",\"value\":1},{\"key\":\"l\",\"value\":null}],null]");
  }

  @Test
  void usersTextStaysText() throws IOException {
    Path file = Rrds.fixture("unusual-paths");
    Path csv = folder.resolve("out.csv");
    Run.millrace("query", file, "--index", "frame nr", "--contents", "/x9", "-o", csv).ok();
    assertThat(Files.readString(csv)).contains(",-1,\"'=1+1 \033[2J \"\"quoted\"\", two\nlines\"");
    assertThat(
            Run.millrace(
                    "query", file, "--index", "frame nr", "--format", "csv", "--no-formula-guard")
                .ok())
        .contains(",\"=1+1");
    assertThat(Run.millrace("query", file, "--index", "frame nr").ok())
        .contains("\\u001b[2J")
        .doesNotContain("\033")
        .hasLineCount(3);
    assertThat(Run.millrace("print", "-v", file).ok()).contains("/żółć/日本語").doesNotContain("\033");
  }

  @Test
  void badUsageListsTheChoicesAndExitsWithTwo() {
    assertThat(Run.millrace("query", CLEARS, "--index", "nope").failure(2))
        .contains("frame, log_tick, log_time");
    assertThat(Run.millrace("query", CLEARS, "--index", "frame", "--not-null", "x").failure(2))
        .contains("/other:Scalars:scalars");
    assertThat(Run.millrace("query", CLEARS, "--index", "frame", "--from", "1.5s").failure(2))
        .contains("whole number");
    assertThat(
            Run.millrace("query", CLEARS, Rrds.fixture("tensors"), "--index", "frame").failure(2))
        .contains("--recording", "fixtures/clears, fixtures/tensors");
    assertThat(Run.millrace("ingest", CLEARS, "--strategy", "nope").failure(2))
        .contains("inline, partitioned, per-store, single");
    assertThat(Run.millrace("ingest", CLEARS, "--workers", "0").failure(2)).contains("workers");
    assertThat(Run.millrace().failure(2)).contains("Usage:");
  }

  @Test
  void badDataNamesTheFileAndThePlaceAndExitsWithOne() throws IOException {
    byte[] bytes = Files.readAllBytes(CLEARS);
    Path cut = Files.write(folder.resolve("cut.rrd"), Arrays.copyOf(bytes, 5000));
    Run truncated = Run.millrace("ingest", cut);
    assertThat(truncated.ok()).contains("Stored 3 rows");
    assertThat(truncated.err()).startsWith("warning: " + cut + ": at byte ");
    assertThat(Run.millrace("verify", CLEARS, cut).failure(1)).contains("truncated");

    Arrays.fill(bytes, 4500, 4600, (byte) -1);
    Path damaged = Files.write(folder.resolve("damaged.rrd"), bytes);
    assertThat(Run.millrace("optimize", damaged, "-o", damaged).failure(1))
        .startsWith("error: " + damaged + ": at byte ");
    assertThat(damaged).hasBinaryContent(bytes);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("cut.rrd", "damaged.rrd");
    assertThat(Run.millrace("ingest", damaged, "--continue-on-error", "--json").ok())
        .contains("\"rows\":12,", "\"refused_messages\":1,");
    assertThat(Run.millrace("stats", folder.resolve("absent.rrd")).failure(1))
        .contains("absent.rrd: no such file");
  }

  @Test
  void theDemosRecordingIsOptimizedInPlace() throws IOException {
    Path file = folder.resolve("air träffic.rrd");
    assertThat(Run.millrace("demo", "--aircraft", "20", "--save", file).ok())
        .contains("41 entities", "unix_time");
    List<String> before = Recordings.cells(Rrds.load(Files.readAllBytes(file)).stores().get(0));
    assertThat(
            Run.millrace("compact", file, "-o", file, "--max-rows", "0", "--max-bytes", "1MiB")
                .ok())
        .contains("Wrote 101 chunks");
    assertThat(Recordings.cells(Rrds.load(Files.readAllBytes(file)).stores().get(0)))
        .isEqualTo(before);
    assertThat(Run.millrace("stats", file).ok())
        .contains("/aircraft/3c0000/altitude", "timestamp", "GeoPoints:positions");
    assertThat(Run.shell("\"$0\" query \"$1\" --index unix_time --format csv | head -1", file).ok())
        .startsWith("unix_time,");
  }

  @Test
  void dataThatDoesNotFitIsAClearError() throws IOException {
    ComponentSpec blob =
        ComponentSpec.of(ComponentDescriptor.of("blob"), DataType.of(TypeKind.BINARY));
    Path file = folder.resolve("large.rrd");
    try (OutputStream out = Files.newOutputStream(file)) {
      RrdWriter writer = new RrdWriter(out);
      for (int frame = 0; frame < 300; frame++) {
        writer.write(
            Recordings.add(
                "/x",
                Row.builder().at(Recordings.FRAME, frame).with(blob, new byte[1 << 20]).build()));
      }
      writer.finish();
    }
    assertThat(Run.shell("MILLRACE_JAVA_OPTS=-Xmx160m \"$0\" ingest \"$1\"", file).failure(1))
        .contains("does not fit in memory", "-Xmx");
  }
}
