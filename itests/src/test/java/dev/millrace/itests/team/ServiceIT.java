package dev.millrace.itests.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.itests.BadNetwork;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Manual;
import dev.millrace.itests.RawWriter;
import dev.millrace.itests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A hub as a service: its configuration file, what ships for systemd, and the manual's page. */
class ServiceIT {
  private static final Path HOME = Run.MILLRACE.getParent().getParent().normalize();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "retian = 30d | unknown key 'retian'",
        "port = many | 'many' is not an int",
        "when-full = never | wait or drop-oldest",
        "port 80 | `key = value`",
        "ingest-time = false | on line 2 already"
      })
  void aBadLineStopsTheStartAndIsNamed(String line, String cause) throws IOException {
    Path file =
        Files.writeString(folder.resolve("hub.conf"), "# ours\ningest-time = true\n" + line + "\n");
    assertThat(
            Run.millrace("serve", "--config", file, "--data-dir", folder.resolve("data"))
                .failure(2))
        .contains(file + ": line 3: ", cause);
  }

  @Test
  void flagsOverrideTheFileAndRetentionTrustAndCertificatesChangeWhileItRuns() throws Exception {
    Path certificate = folder.resolve("cert.pem");
    Path key = folder.resolve("key.pem");
    HubProcess.newCertificate(certificate, key);
    String text =
        "\uFEFFmemory-limit = 100MB  # small\r\nport = 1\r\nno-journal = false\r\ntls-cert = \""
            + certificate
            + "\"\r\ntls-key = "
            + key
            + "\r\n";
    Path file = Files.writeString(folder.resolve("hub.conf"), text);
    try (HubProcess hub =
        new HubProcess(folder.resolve("data"), "--config", file).asAdmin(certificate)) {
      assertThat(hub.log()).contains("Memory limit: 100.0 MB");
      assertThat(hub.process.info().arguments().orElseThrow()).contains("-Xmx176m");
      hub.send(List.of(Recordings.scalar("/a", 1)));

      Files.writeString(file, text + "retain = soon\n");
      Await.until(() -> hub.log().contains("line 6: "));
      Files.writeString(file, text + "retain = 1s\ntrust = none\ningest-time = true\n");
      Await.until(() -> hub.client().stores().isEmpty());
      assertThat(hub.log())
          .contains(
              "now uses the new retain and trust", "ingest-time takes effect at the next start");

      HubProcess.newCertificate(certificate, key);
      Await.until(
          () ->
              Run.millrace("list", hub.url, "--tls-ca", certificate)
                  .err()
                  .contains("does not trust this address"));
      Await.until(
          () ->
              Run.of(
                      "curl",
                      "-s",
                      "--noproxy",
                      "*",
                      "--cacert",
                      certificate,
                      hub.console() + "healthz")
                  .out()
                  .startsWith("ok"));
      assertThat(hub.client().stores()).as("a connection from before stays").isEmpty();
    }
  }

  @Test
  void aBlockedWriterShowsWhileItIsBlocked() throws Exception {
    try (HubProcess hub = new HubProcess(folder, "--disk-limit", "4MB", "--memory-limit", "64MB");
        RawWriter writer = new RawWriter(hub.port)) {
      for (int frame = 0; frame < 100 && hub.get("healthz").statusCode() == 200; frame++) {
        writer.write(RawWriter.framed(List.of(Recordings.photo(frame, 50_000))));
        Thread.sleep(20);
      }
      Await.until(() -> hub.get("healthz").body().contains("disk limit"));
      writer.writeWhatFits(RawWriter.framed(List.of(Recordings.scalar("/a", 1))));
      Await.until(
          () ->
              Pattern.compile("(?m)^millrace_stalled_seconds_total [2-9]")
                  .matcher(hub.get("metrics").body())
                  .find());
    }
  }

  @Test
  void theShippedUnitConfigurationAndAlertsFitTheProduct() throws Exception {
    String everything =
        Files.readString(HOME.resolve("service/millrace.conf"))
            .replaceAll("(?m)^#(?=[a-z-]+ = )", "")
            .replace("/etc/millrace", folder.toString());
    HubProcess.newCertificate(folder.resolve("cert.pem"), folder.resolve("key.pem"));
    try (BadNetwork nowhere = new BadNetwork(0);
        HubProcess hub =
            new HubProcess(
                folder.resolve("data"),
                "--config",
                Files.writeString(folder.resolve("all.conf"), everything),
                "--bind",
                "127.0.0.1",
                "--memory-limit",
                "64MB",
                "--forward-to",
                nowhere.url(false))) {
      String metrics =
          Run.of(
                  "curl",
                  "-s",
                  "--noproxy",
                  "*",
                  "--cacert",
                  folder.resolve("cert.pem"),
                  hub.console() + "metrics")
              .ok();
      assertThat(
              Pattern.compile("millrace_\\w+")
                  .matcher(Files.readString(HOME.resolve("service/alerts.yml")))
                  .results()
                  .map(MatchResult::group))
          .hasSizeGreaterThan(5)
          .allSatisfy(name -> assertThat(metrics).containsPattern("(?m)^" + name + "[ {]"));
    }
    assumeTrue(Run.shell("command -v systemd-analyze").code() == 0, "systemd checks the unit");
    Run check =
        Run.of("systemd-analyze", "verify", "--man=no", HOME.resolve("service/millrace.service"));
    assertThat(check.ok() + check.err()).doesNotContain("millrace.service");
  }

  @Test
  void theManualsCommandsWork() throws Exception {
    Files.copy(Path.of("fixtures/archetypes.rrd"), folder.resolve("drive.rrd"));
    assertThat(Manual.run("team.md", folder)).contains("Revoked notebook", "Forwarded:", "Copied ");
  }
}
