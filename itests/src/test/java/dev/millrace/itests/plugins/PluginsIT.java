package dev.millrace.itests.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.api.ingest.IngestTask;
import dev.millrace.api.ingest.TaskScheduler;
import dev.millrace.api.store.ChunkStore;
import dev.millrace.fixtures.Await;
import dev.millrace.itests.Run;
import dev.millrace.rrd.Rrds;
import dev.millrace.store.MemoryStore;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** The plug-ins directory, the shell and bench, as processes of the built distribution. */
public class PluginsIT {
  private static final Path CLEARS = Rrds.fixture("clears");
  private static final Path ALARM =
      Path.of("../store-subscribers/example-alarm/target/example-alarm.jar");

  @TempDir Path folder;

  /** A third party's strategy, named by a header of its bundle, that runs each task where it is. */
  public static final class ThirdParty
      implements org.osgi.framework.BundleActivator, IngestStrategy, TaskScheduler {
    private String name;

    @Override
    public void start(BundleContext context) {
      name = context.getBundle().getHeaders().get("Strategy");
      if (name.equals("broken")) {
        throw new IllegalStateException("no licence key");
      }
      context.registerService(IngestStrategy.class, this, null);
    }

    @Override
    public TaskScheduler start(int workers) {
      return this;
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    public String name() {
      return name;
    }

    @Override
    public void schedule(IngestTask task) {
      if (name.equals("throwing")) {
        throw new IllegalStateException("not today");
      }
      task.run();
    }

    @Override
    public void close() {}
  }

  private void writeStrategy(String file, String name, String moreImports) throws IOException {
    writeBundle(
        folder.resolve(file),
        ThirdParty.class,
        Map.of(
            "Import-Package",
            "org.osgi.framework,dev.millrace.api.ingest" + moreImports,
            "Strategy",
            name));
  }

  /** A bundle of one class. */
  public static void writeBundle(Path file, Class<?> activator, Map<String, String> headers)
      throws IOException {
    java.util.jar.Manifest manifest = new java.util.jar.Manifest();
    Map.of(
            "Manifest-Version",
            "1.0",
            "Bundle-ManifestVersion",
            "2",
            "Bundle-SymbolicName",
            "third.party",
            "Bundle-Activator",
            activator.getName())
        .forEach(manifest.getMainAttributes()::putValue);
    headers.forEach(manifest.getMainAttributes()::putValue);
    String entry = activator.getName().replace('.', '/') + ".class";
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
      jar.putNextEntry(new JarEntry(entry));
      Files.copy(Path.of("target/test-classes", entry), jar);
    }
  }

  @Test
  void theExampleLogsAlarmsWithItsConfigurationAsWindowsSavesIt() throws IOException {
    Files.copy(ALARM, folder.resolve("alarm.jar"));
    Files.writeString(
        folder.resolve("example-alarm.cfg"),
        "\uFEFFthreshold = 3 # metres \r\n# only one\r\nsubscriber.entities=/other\r\n");
    Run run =
        Run.millrace(
            "query",
            CLEARS,
            "--plugins",
            folder,
            "--index",
            "frame",
            "--contents",
            "/alarms/**",
            "--format",
            "csv");
    assertThat(run.ok())
        .hasLineCount(2)
        .contains("/alarms/other:TextLog:text", "WARN,4.0 is above 3.0");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void eachBadFileGetsOneMessageAndHarmsNothing() throws IOException {
    Files.write(folder.resolve("half.jar"), Arrays.copyOf(Files.readAllBytes(ALARM), 2000));
    writeStrategy("needy.jar", "needy", ",com.example.absent;version=2.0");
    writeStrategy("broken.jar", "broken", "");
    writeStrategy("throwing.jar", "throwing", "");
    Files.copy(ALARM, folder.resolve("alarm.jar"));
    Files.writeString(folder.resolve("example-alarm.cfg"), "threshold = high");
    Files.writeString(folder.resolve("millrace.ingest.cfg"), "wrokers = 3");
    Run run =
        Run.millrace("ingest", CLEARS, "--plugins", folder, "--strategy", "throwing", "--json");
    assertThat(run.ok()).contains("\"rows\":13,", "\"strategy\":\"partitioned\"");
    assertThat(run.err())
        .hasLineCount(7)
        .contains(
            "half.jar: it is not a complete jar",
            "needy.jar: it needs package com.example.absent 2.0",
            "no licence key",
            "\"high\"",
            "unknown key 'wrokers'",
            "not today",
            "'partitioned' takes over");
  }

  @Test
  void changesToTheDirectoryTakeEffectWhileRunning(@TempDir Path logs) throws Exception {
    Path out = logs.resolve("out");
    Path err = logs.resolve("err");
    Process process =
        new ProcessBuilder(
                Run.MILLRACE.toString(),
                "ingest",
                CLEARS.toString(),
                "--plugins",
                folder.toString(),
                "--shell")
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try (PrintStream shell = new PrintStream(process.getOutputStream(), true, UTF_8)) {
      class Session {
        /** Repeats a command until its latest answer matches. */
        void expect(String command, String pattern) throws Exception {
          long from = Files.size(out);
          Await.until(
              () -> {
                shell.println(command);
                Thread.sleep(100);
                return Pattern.compile(pattern)
                    .matcher(Files.readString(out).substring((int) from))
                    .find();
              });
        }
      }
      Session session = new Session();
      session.expect("plugins", "partitioned +active");
      writeStrategy("mine.jar", "first", "");
      Files.writeString(
          folder.resolve("millrace.ingest.cfg"), "strategy = first\nqueue.capacity = 77");
      session.expect("plugins", "first +active .* 77 messages");
      writeStrategy("mine.jar", "second", ",com.example.absent");
      session.expect("plugins", "(?s)first +active.*the version before it stays");
      writeStrategy("mine.jar", "second", "");
      session.expect(
          "plugins",
          "(?s)-\nstrategy +inline[^\n]*\nstrategy +partitioned +active.*second +available");
      shell.println("strategy second");
      session.expect("load " + Rrds.fixture("tensors"), "12 new rows");
      Files.delete(folder.resolve("mine.jar"));
      session.expect("plugins", "per-store +available\nstrategy +single");
      shell.println("drop clears");
      session.expect("show entity-tree contents=/", "-\nfixtures/tensors +/ +12 ");
    } finally {
      if (!process.waitFor(30, TimeUnit.SECONDS)) {
        process.destroyForcibly();
      }
    }
    assertThat(process.exitValue()).isZero();
    assertThat(Files.readString(err))
        .containsOnlyOnce("com.example.absent")
        .doesNotContain("\tat ");
  }

  @Test
  void subscribersAreListedPickedAndShown() {
    assertThat(Run.millrace("plugins", "--json").ok())
        .contains(
            "{\"name\":\"partitioned\",\"state\":\"active\"",
            "\"per-store\"",
            "{\"name\":\"time-histogram\",\"state\":\"available\"");
    assertThat(
            Run.millrace(
                    "ingest",
                    CLEARS,
                    "--subscribers",
                    "all",
                    "--show",
                    "scalar-stats",
                    "--with",
                    "index=frame",
                    "--json")
                .ok())
        .contains(
            "\"entity\":\"/tree\",\"timeline\":\"frame\",\"instance\":0,\"count\":3,\"min\":0.0,\"max\":8.0,\"mean\":4.0");
    assertThat(Run.millrace("ingest", CLEARS, "--subscribers", "nope").failure(2))
        .contains("entity-tree, scalar-stats, text-log, time-histogram");
  }

  @Test
  void benchRunsAThirdPartysStrategyAndWritesWhatItIsAskedFor(@TempDir Path results)
      throws Exception {
    writeStrategy("mine.jar", "<mine>", "");
    Path chart = results.resolve("chart.svg");
    Path profile = results.resolve("profile.jfr");
    String json =
        Run.millrace(
                "bench",
                CLEARS,
                "--plugins",
                folder,
                "--workers",
                "1,2",
                "--runs",
                "1",
                "--frames",
                "1",
                "--subscribers",
                "entity-tree",
                "--chart",
                chart,
                "--profile",
                profile,
                "--json")
            .ok();
    assertThat(
            Pattern.compile("\"strategy\":\"([^\"]*)\"")
                .matcher(json)
                .results()
                .map(found -> found.group(1)))
        .containsExactly(
            "<mine>",
            "<mine>",
            "inline",
            "partitioned",
            "partitioned",
            "per-store",
            "single",
            "partitioned");
    assertThat(
            javax.xml.parsers.DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(chart.toFile())
                .getDocumentElement()
                .getTextContent())
        .contains("<mine>, 2 workers");
    assertThat(
            jdk.jfr.consumer.RecordingFile.readAllEvents(profile).stream()
                .filter(event -> event.getEventType().getName().equals("millrace.Stage"))
                .map(event -> event.getString("stage")))
        .contains("read", "decode", "apply", "commit", "deliver");
    Path baseline = Files.writeString(results.resolve("before.json"), json);
    assertThat(
            Run.millrace(
                    "bench",
                    CLEARS,
                    "--strategies",
                    "inline",
                    "--subscribers",
                    "none",
                    "--frames",
                    "0",
                    "--baseline",
                    baseline)
                .ok())
        .contains("vs baseline")
        .containsPattern("\ninline, .* [+-]\\d+% ");
  }

  @Test
  void benchFailsIfAStrategyDoesNotLast() throws IOException {
    writeStrategy("throwing.jar", "throwing", "");
    Run run = Run.millrace("bench", CLEARS, "--plugins", folder, "--subscribers", "none");
    assertThat(run.code()).isOne();
    assertThat(run.err()).contains("'throwing' did not last");
  }

  /** Offers a second store, which outranks the first. */
  public static final class SecondStore implements BundleActivator {
    @Override
    public void start(BundleContext context) {
      context.registerService(
          ChunkStore.class,
          new MemoryStore(),
          FrameworkUtil.asDictionary(Map.of("service.ranking", 10)));
    }

    @Override
    public void stop(BundleContext context) {}
  }

  @Test
  void aSecondStoreDoesNotSplitReadsFromWrites() throws IOException {
    writeBundle(
        folder.resolve("store.jar"),
        SecondStore.class,
        Map.of("Import-Package", "org.osgi.framework,dev.millrace.api.store,dev.millrace.store"));
    Run run = Run.millrace("ingest", Rrds.fixture("clears"), "--plugins", folder);
    assertThat(run.ok()).contains("Stored 13 rows");
    assertThat(run.err()).isEmpty();
  }
}
