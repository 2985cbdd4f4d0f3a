package dev.millrace.itests.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TextHints;
import dev.millrace.arrow.Arrows;
import dev.millrace.internal.rrd.TableMessage;
import dev.millrace.internal.transport.Connections;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.internal.transport.Methods;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import dev.millrace.itests.plugins.PluginsIT;
import dev.millrace.rrd.Rrds;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.osgi.framework.BundleContext;

/** Tables in and out of the commands, as processes of the built distribution. */
class TablesIT {
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @ParameterizedTest
  @CsvSource({"arrow,--all-rows", "parquet,--all-rows", "arrow,--long", "parquet,--flat"})
  void aResultConvertsBackToTheSameValues(String format, String option) {
    Path source = Rrds.fixture("archetypes");
    Path table = folder.resolve("result." + format);
    Run.millrace(
            "query", source, "--index", "frame", "--contents", "/** - /bars", option, "-o", table)
        .ok();
    Run.millrace("convert", table, "-o", folder.resolve("back.rrd")).ok();
    assertThat(
            Run.millrace(
                    "query", folder.resolve("back.rrd"), "--index", "frame", "--format", "jsonl")
                .ok())
        .contains("Points3D")
        .isEqualTo(
            Run.millrace(
                    "query",
                    source,
                    "--index",
                    "frame",
                    "--contents",
                    "/** - /bars",
                    "--format",
                    "jsonl")
                .ok());
  }

  @Test
  void theContentDecidesAndGzipAndPipesWork() throws IOException {
    Path lines = write("log.csv", "{\"t\": 1.5, \"v\": 2}\n{\"t\": 2.000000001, \"v\": 3}\n");
    assertThat(
            Run.shell("gzip -c \"$1\" | \"$0\" query - --index t --flat --format jsonl", lines)
                .ok())
        .isEqualTo("{\"t\":1.5,\"/table:v\":2}\n{\"t\":2.000000001,\"/table:v\":3}\n");
  }

  @Test
  void aHubAnswersAsTheFileDoes() throws Exception {
    Path table = write("fleet.csv", "step,robot,speed\n1,a,0.5\n1,b,1.5\n1,b,2.5\n2,a,3\n");
    try (HubProcess hub = new HubProcess(folder.resolve("data"))) {
      Run.millrace("send", table, "--to", hub.url, "--index", "step", "--entity-column", "robot")
          .ok();
      Run remote = Run.millrace("query", hub.url, "--index", "step", "--long", "--format", "csv");
      Run local =
          Run.millrace(
              "query",
              table,
              "--index",
              "step",
              "--entity-column",
              "robot",
              "--long",
              "--format",
              "csv");
      assertThat(remote.ok())
          .isEqualTo(local.ok())
          .isEqualTo("step,entity,speed\n1,/a,0.5\n1,/b,2.5\n2,/a,3.0\n");
      assertThat(remote.err()).isEqualTo(local.err()).contains("collapsed", "--all-rows");
      assertThat(Run.millrace("query", hub.url, "--index", "time").failure(2))
          .contains("the timelines are: step");
    }
  }

  @Test
  void whatCannotBeReadIsNamedAndWritesNothing() throws IOException {
    Path out = folder.resolve("out.rrd");

    assertThat(
            Run.millrace("convert", write("cut.parquet", "PAR1\0\0\0\0\0\0\0\0\0\0"), "-o", out)
                .failure(1))
        .contains("cut.parquet");
    assertThat(
            Run.millrace("convert", write("a.csv", "t,v\n1,2\n,3\n"), "--index", "t", "-o", out)
                .failure(1))
        .contains("a.csv: row 2", "--skip-null-times");
    assertThat(
            Run.millrace("convert", folder.resolve("a.csv"), "--index", "time", "-o", out)
                .failure(2))
        .contains("the columns are: t, v");
    assertThat(out).doesNotExist();
  }

  /**
   * A third party's converter, which reads any CSV file as one cell, through Arrow Java's vectors.
   */
  public static final class ThirdParty
      implements org.osgi.framework.BundleActivator, DataframeConverter {
    @Override
    public void start(BundleContext context) {
      context.registerService(DataframeConverter.class, this, null);
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    public String name() {
      return "mine";
    }

    @Override
    public List<String> extensions() {
      return List.of("csv");
    }

    @Override
    public boolean recognises(ByteBuffer head) {
      return true;
    }

    @Override
    public TableReader open(ByteSource bytes, TextHints hints, Consumer<String> notes) {
      try (var allocator = new org.apache.arrow.memory.RootAllocator();
          var reader =
              Arrows.reader(
                  StateTable.builder().integers("answer").row(42).build().toTable().reader(),
                  allocator)) {
        return dev.millrace.api.table.Table.of(Arrows.table(reader)).reader();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Test
  void aPluginsConverterTakesOverAndMayUseArrowsVectors(@TempDir Path plugins) throws IOException {
    Path table = write("a.csv", "x,y\n1,2\n");
    PluginsIT.writeBundle(
        plugins.resolve("mine.jar"), ThirdParty.class, Map.of("DynamicImport-Package", "*"));
    Run run =
        Run.millrace(
            "query", table, "--index", "row_index", "--plugins", plugins, "--format", "csv");
    assertThat(run.ok()).isEqualTo("row_index,/a:answer\n0,42\n");
    assertThat(run.err()).doesNotContain("SLF4J", "WARNING");
    assertThat(Run.millrace("plugins", "--plugins", plugins).ok())
        .containsPattern("converter +mine +running")
        .containsPattern("converter +parquet +available");
  }

  @Test
  void benchTimesAConverterAndTakesATable() throws IOException {
    String json =
        Run.millrace(
                "bench",
                write("a.csv", "x,y\n1,2\n"),
                "--converters",
                "arrow",
                "--runs",
                1,
                "--frames",
                0,
                "--subscribers",
                "none",
                "--json")
            .ok();
    assertThat(json)
        .contains("\"workload\":\"a.csv\"", "\"workload\":\"converter arrow\"", "\"rows\":200000");
  }

  @Test
  void aViewerGetsEachTableAndEachReplacement() throws Exception {
    try (HubProcess hub = new HubProcess(folder)) {
      ManagedChannel channel = Connections.to(HubUrl.parse(hub.url), null).build();
      try (Exchange viewer =
          new Exchange(
              hub.url, channel.newCall(Methods.READ_TABLES, CallOptions.DEFAULT), new Metadata())) {
        viewer.sendOnly(new byte[0]);
        for (long value : List.of(1L, 2L)) {
          hub.keep("t", StateTable.builder().integers("v").row(value).build());
          TableMessage shown = TableMessage.read(viewer.receive(), 1 << 20);
          assertThat(shown.name() + shown.table().batches().get(0).get(0).getLong(0))
              .isEqualTo("t" + value);
        }
      } finally {
        channel.shutdownNow();
      }
    }
  }
}
