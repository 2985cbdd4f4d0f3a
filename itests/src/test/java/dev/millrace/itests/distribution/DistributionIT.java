package dev.millrace.itests.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import dev.millrace.itests.plugins.PluginsIT;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/**
 * The archive, unpacked outside the checkout under a path with spaces, read-only, with a Java that
 * has no tools.
 */
class DistributionIT {
  @TempDir static Path folder;
  private static Path home;
  private static List<Object> millrace;

  @BeforeAll
  static void unpack() throws IOException {
    home = Files.createDirectory(folder.resolve("my tools 100%"));
    Run.shell(
            "tar xzf \"../launcher/target/millrace-$(\"$0\" --version | cut -d' ' -f2).tar.gz\" -C \"$1\" --strip-components=1 && chmod -R a-w \"$1\"",
            home)
        .ok();
    millrace =
        List.of(
            "env",
            "XDG_CACHE_HOME=" + folder.resolve("cache"),
            "MILLRACE_JAVA_OPTS=--limit-modules java.se,jdk.unsupported,jdk.management,jdk.net,jdk.crypto.ec,jdk.jfr",
            home.resolve("bin/millrace"));
  }

  @AfterAll
  static void allowDeleting() {
    Run.of("chmod", "-R", "u+w", home).ok();
  }

  private static List<Object> withConf(Object conf) {
    return Stream.concat(Stream.of("env", "MILLRACE_CONF=" + conf), millrace.stream()).toList();
  }

  private static Run run(List<Object> command, Object... arguments) {
    return Run.of(Stream.concat(command.stream(), Stream.of(arguments)).toArray());
  }

  @Test
  void copiesRunAtOnceWithoutWarnings() throws Exception {
    try (HubProcess full = new HubProcess(millrace, folder.resolve("full"));
        HubProcess headless = new HubProcess(withConf("headless"), folder.resolve("headless"))) {
      Run demo = run(millrace, "demo", "--aircraft", 5, "--save", folder.resolve("demo.rrd"));
      assertThat(demo.ok() + demo.err()).doesNotContainIgnoringCase("warning");
      for (HubProcess hub : List.of(full, headless)) {
        run(millrace, "send", folder.resolve("demo.rrd"), "--to", hub.url).ok();
        assertThat(hub.stop()).isZero();
        assertThat(hub.log()).doesNotContainIgnoringCase("warning");
      }
      assertThat(full.log()).contains("Console: ");
      assertThat(headless.log()).doesNotContain("Console");
    }
  }

  @Test
  void aBundleSetOfOnesOwnHasOtherJars() throws IOException {
    Path conf = Files.createDirectory(folder.resolve("my set"));
    Files.copy(
        Path.of("../store-subscribers/example-alarm/target/example-alarm.jar"),
        conf.resolve("alarm.jar"));
    Files.writeString(
        conf.resolve("on-demand.txt"),
        "\uFEFFsubscriber:text-log\r\nsubscriber:mine alarm.jar\r\n");
    assertThat(run(withConf(conf), "plugins").ok())
        .contains("mine", "entity-tree")
        .doesNotContain("text-log");
    Files.writeString(conf.resolve("bundles.txt"), "missing.jar\n");
    assertThat(run(withConf(conf), "plugins").failure(70))
        .contains("bundles.txt names 'missing.jar'");
    assertThat(run(withConf("nope"), "plugins").failure(70)).contains("'nope' is no directory");
  }

  @Test
  void aSetOfOnesOwnGetsTheBundlesThatItsBundlesNeed() throws IOException {
    Path conf = Files.createDirectory(folder.resolve("short set"));
    Files.write(
        conf.resolve("bundles.txt"),
        Stream.of("store", "rrd", "worker-single", "ingest", "cli")
            .map(name -> "millrace-" + name + ".jar")
            .toList());
    Files.writeString(conf.resolve("on-demand.txt"), "strategies\n");
    assertThat(run(withConf(conf), "plugins").ok())
        .contains("single")
        .doesNotContain("partitioned");
    assertThat(run(withConf(conf), "demo", "--aircraft", 2).ok()).contains("Stored");
  }

  /** Stands in for the commands, and fails in a way that nothing expects. */
  public static final class Defective implements BundleActivator, ToIntFunction<String[]> {
    @Override
    public void start(BundleContext context) {
      context.registerService(
          ToIntFunction.class.getName(),
          this,
          FrameworkUtil.asDictionary(Map.of("millrace.main", "true")));
    }

    @Override
    public int applyAsInt(String[] arguments) {
      throw new IllegalStateException("a slip");
    }

    @Override
    public void stop(BundleContext context) {}
  }

  @Test
  void aDefectEndsTheProcess() throws IOException {
    Path conf = Files.createDirectory(folder.resolve("defective"));
    PluginsIT.writeBundle(
        conf.resolve("main.jar"), Defective.class, Map.of("Import-Package", "org.osgi.framework"));
    Files.writeString(conf.resolve("bundles.txt"), "main.jar\n");
    Run run = run(withConf(conf), "plugins");
    assertThat(run.code()).isEqualTo(70);
    assertThat(run.err()).contains("this is a defect", "a slip");
  }

  @Test
  void optionsAndTheirValuesAreCompleted() {
    assertThat(complete("millrace query --fill")).isEqualTo("--fill-latest-at\n");
    assertThat(complete("millrace serve --when-full dr")).isEqualTo("drop-oldest\n");
  }

  private static String complete(String line) {
    return Run.shell(
            "source \"$1\"; COMP_LINE=$2; COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_millrace; echo \"${COMPREPLY[@]}\"",
            home.resolve("completion/millrace.bash"),
            line)
        .ok();
  }

  @Test
  void everyJarOfOthersHasANotice() throws IOException {
    String notices = Files.readString(home.resolve("NOTICE.md"));
    assertThat(
            home.resolve("bundles").toFile().list((unused, name) -> !name.startsWith("millrace-")))
        .isNotEmpty()
        .allSatisfy(jar -> assertThat(notices).contains("`" + jar.replaceFirst("[-.].*", "")));
  }
}
