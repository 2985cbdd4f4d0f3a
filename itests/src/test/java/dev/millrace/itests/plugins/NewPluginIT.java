package dev.millrace.itests.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.itests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** `plugins new` writes projects that build outside the checkout, and whose bundles work. */
class NewPluginIT {
  @TempDir Path folder;

  private Run newPlugin(Object... arguments) {
    return Run.shell(
        "cd \"$1\" && shift && \"$0\" plugins new \"$@\"",
        Stream.concat(Stream.of(folder), Stream.of(arguments)).toArray());
  }

  /** Writes and builds a project, and returns its bundle. */
  private Path build(String name, String kind) {
    assertThat(newPlugin(name, "--kind", kind).ok()).contains("cd " + name, "./mvnw package");
    Path project = folder.resolve(name);
    String log =
        Run.shell(
                "cd \"$1\" && MAVEN_OPTS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' ./mvnw -B package",
                project)
            .ok();
    assertThat(log).containsPattern("Tests run: [7-9], Failures: 0, Errors: 0");
    // Maven marks the line that counts a skipped test as a warning.
    assertThat(log.lines().filter(line -> !line.contains("Tests run")))
        .noneMatch(line -> line.contains("[WARNING]"));
    return project.resolve("target/plugins/" + name + ".jar");
  }

  @Test
  void projectsOfAllKindsBuildAndTheirBundlesWorkTogether() throws IOException {
    folder = Files.createDirectory(folder.resolve("my projects"));
    Path plugins = Files.createDirectory(folder.resolve("plugins"));
    // "native" is a Java keyword, and so cannot be the name of the package as it is.
    for (Path bundle :
        List.of(
            build("row-count", "subscriber"),
            build("native", "strategy"),
            build("my-format", "converter"),
            build("my-log", "importer"))) {
      Files.copy(bundle, plugins.resolve(bundle.getFileName()));
    }

    Run list = Run.millrace("plugins", "--plugins", plugins);
    assertThat(list.ok())
        .contains("row-count", "native", "my-format", "my-log")
        .doesNotContain("failed");
    assertThat(list.err()).isEmpty();
    Path sample = folder.resolve("my-format/sample.txt");
    assertThat(
            Run.millrace(
                    "ingest",
                    sample,
                    "--index",
                    "frame",
                    "--plugins",
                    plugins,
                    "--strategy",
                    "native",
                    "--show",
                    "row-count")
                .ok())
        .containsPattern("/sample\\W+3\\b");
    assertThat(Run.millrace("query", sample, "--index", "frame", "--plugins", plugins).ok())
        .contains("0.5", "1.5", "-4.0");
    assertThat(
            Run.millrace(
                    "query",
                    folder.resolve("my-log/sample.txt"),
                    "--index",
                    "frame",
                    "--plugins",
                    plugins,
                    "--import-option",
                    "gain=10")
                .ok())
        .contains("/arm", "/leg", "-40.0");
  }

  @Test
  void misuseIsExplainedAndWritesNothing() throws IOException {
    for (String name : List.of("", "Row", "9lives", "a--b", "../up", "x".repeat(65))) {
      assertThat(newPlugin(name, "--kind", "strategy").failure(2))
          .contains("cannot name a plug-in");
    }
    assertThat(newPlugin("mine").failure(2)).contains("--kind");
    assertThat(newPlugin("mine", "--kind", "codec").failure(2)).contains("codec", "SUBSCRIBER");
    assertThat(
            Run.shell("cd \"$1\" && \"$0\" plugins --json new mine --kind strategy", folder)
                .failure(2))
        .contains("directly after");
    assertThat(newPlugin("--help").ok()).contains("millrace plugins new", "--kind");
    assertThat(folder).isEmptyDirectory();

    Path taken = Files.createDirectory(folder.resolve("taken"));
    assertThat(newPlugin("taken", "--kind", "strategy").failure(2))
        .contains("'taken' exists already");
    assertThat(taken).isEmptyDirectory();
  }

  @Test
  void theTestKitIsNotAmongTheRuntimeBundles() {
    Path home = Run.MILLRACE.getParent().getParent();
    assertThat(home.resolve("plugin-kit/common/lib/millrace-test-kit.jar")).isRegularFile();
    assertThat(home.resolve("bundles").toFile().list())
        .contains("millrace-api.jar")
        .noneMatch(jar -> jar.contains("test") || jar.contains("junit"));
  }
}
