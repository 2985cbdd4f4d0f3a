package dev.millrace.itests.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import dev.millrace.rrd.Rrds;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The console's port, for programs. */
class ConsoleHttpIT {
  private static final String SERVICE = "rerun.sdk_comms.v1alpha1.MessageProxyService/";

  @TempDir static Path folder;
  private static HubProcess hub;
  private static List<Message.AddChunk> sent;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @BeforeAll
  static void start() throws Exception {
    hub = new HubProcess(folder.resolve("data"), "--cors-allow-origin", "https://*.example.com");
    sent = List.of(Recordings.scalars("/a", 0, 5000), Recordings.scalar("/b", 7));
    hub.send(sent);
    StateTable.Builder parts = StateTable.builder().integers("n").text("name");
    LongStream.range(0, 120).forEach(i -> parts.row(i, "part " + i));
    hub.keep("parts", parts.build());
  }

  @AfterAll
  static void stop() throws IOException {
    hub.close();
  }

  private static HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(URI.create(hub.console() + path)).timeout(Duration.ofSeconds(45));
  }

  private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  @Test
  void healthAndMetrics() throws Exception {
    assertThat(send(to("healthz")).body()).isEqualTo("ok\n");
    assertThat(send(to("metrics")).body().lines())
        .contains(
            "# TYPE millrace_ingested_rows_total counter",
            "millrace_ingested_rows_total 5001.0",
            "millrace_strategy_active{strategy=\"partitioned\"} 1.0",
            "millrace_ready 1.0")
        .doesNotContain("millrace_ingested_bytes_total 0.0");
  }

  @Test
  void theCommandsGiveTheSameFiguresInSeconds() {
    assertThat(Run.millrace("stats", hub.url, "--json").ok())
        .contains(
            "\"rows\":5001,",
            "\"stalled_seconds\":",
            "\"latency_p99_seconds\":",
            "\"viewer_skipped_rows\":0")
        .doesNotContain("nanos");
    assertThat(Run.millrace("list", hub.url, "--json").ok())
        .contains("\"rows\":5001,", "\"timelines\":[{\"name\":\"frame\",\"type\":\"sequence\"}]");
    assertThat(Run.millrace("drop", hub.url).failure(2)).contains("give RECORDING");
    assertThat(Run.millrace("query", hub.url, "--table", "parts", "--index", "n").failure(2))
        .contains("no options of a query");
  }

  @Test
  void aDownloadHasEveryCell() throws Exception {
    byte[] file =
        http.send(
                to("api/export?recording=tests/one").build(),
                HttpResponse.BodyHandlers.ofByteArray())
            .body();
    assertThat(Recordings.cells(Rrds.load(file).store(Recordings.STORE)))
        .isEqualTo(Recordings.cells(sent));
    Run.millrace("verify", Files.write(folder.resolve("download.rrd"), file)).ok();
    assertThat(send(to("api/export?recording=other")).statusCode()).isEqualTo(400);
  }

  @Test
  void tablesComeInPagesAndMistakesAreTold() throws Exception {
    assertThat(send(to("api/table?name=parts&page=2")).body())
        .contains("\"first_row\":100", "part 119")
        .doesNotContain("part 99");
    assertThat(send(to("api/table?name=parts&page=x")).body()).contains("whole number");
    assertThat(send(to("api/table?name=entity-tree&options=zoom=1")).body())
        .contains("unknown option 'zoom'");
    assertThat(send(to("api/table?name=%ff")).statusCode()).isEqualTo(400);
  }

  @Test
  void theTokenDoesNotHelpAnotherOrigin() throws Exception {
    HttpResponse<String> answer =
        send(
            to("api/strategy?name=single")
                .header("Authorization", "Bearer " + hub.token())
                .header("Origin", "http://127.0.0.1:1")
                .POST(HttpRequest.BodyPublishers.noBody()));
    assertThat(answer.statusCode()).isEqualTo(403);
    assertThat(
            send(to("api/strategy?name=single").header("Authorization", "Bearer " + hub.token()))
                .statusCode())
        .isEqualTo(404);
    assertThat(hub.client().status().strategy()).isEqualTo("partitioned");
    assertThat(send(to("")).headers().firstValue("Content-Security-Policy").orElseThrow())
        .startsWith("default-src 'none'");
  }

  @ParameterizedTest
  @CsvSource({
    "http://localhost:9090,204",
    "https://app.rerun.io,204",
    "https://lab.example.com,204",
    "https://example.com,403",
    "https://notrerun.io,403",
    "https://rerun.io.example.org,403",
    "null,403"
  })
  void onlySomeOriginsMayRead(String origin, int status) throws Exception {
    HttpResponse<String> answer =
        send(
            to(SERVICE + "ReadMessages")
                .header("Origin", origin)
                .header("Access-Control-Request-Headers", "x-grpc-web")
                .method("OPTIONS", HttpRequest.BodyPublishers.noBody()));
    assertThat(answer.statusCode()).isEqualTo(status);
    assertThat(answer.headers().firstValue("Access-Control-Allow-Origin").orElse(null))
        .isEqualTo(status == 204 ? origin : null);
  }

  /** The first frame of an answer, with its flags first. */
  private String firstFrame(String method) throws Exception {
    HttpRequest request =
        to(SERVICE + method)
            .header("Content-Type", "application/grpc-web+proto")
            .POST(HttpRequest.BodyPublishers.ofByteArray(new byte[5]))
            .build();
    try (DataInputStream in =
        new DataInputStream(http.send(request, HttpResponse.BodyHandlers.ofInputStream()).body())) {
      return in.read() + " " + new String(in.readNBytes(in.readInt()), UTF_8);
    }
  }

  @Test
  void grpcWebReadsAndCannotWrite() throws Exception {
    assertThat(firstFrame("ReadTables")).startsWith("0 ").contains("parts");
    assertThat(firstFrame("ReadMessages")).startsWith("0 ").contains("tests");
    assertThat(firstFrame("WriteMessages")).startsWith("128 grpc-status:12\r\n");
    Await.until(() -> hub.client().status().clients().isEmpty());
  }

  @Test
  void aPortThatIsTakenIsNamed() {
    int port = URI.create(hub.console()).getPort();
    assertThat(
            Run.millrace(
                    "serve",
                    "--port",
                    0,
                    "--data-dir",
                    folder.resolve("second"),
                    "--console-port",
                    port)
                .failure(1))
        .contains("the console cannot listen on port " + port, "--no-console");
  }
}
