package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.Plugins;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A command that is given a folder does not damage the files in it. */
class FoldersTest {
  /** An installation in which no importer takes any folder. */
  private static final Plugins NO_PLUGINS =
      (Plugins)
          Proxy.newProxyInstance(
              Plugins.class.getClassLoader(),
              new Class<?>[] {Plugins.class},
              (proxy, method, arguments) -> null);

  @TempDir Path folder;

  private String failure(int code, Object... arguments) {
    Services services = new Services(null);
    services.plugins = NO_PLUGINS;
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(OutputStream.nullOutputStream(), errors, false, false);
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    assertThat(MainCommand.run(words, services, terminal)).isEqualTo(code);
    return errors.toString(StandardCharsets.UTF_8);
  }

  @ParameterizedTest
  @CsvSource({"a.rrd,true", "day/a.rrd,true", "robot=2/part-0.parquet,true", "result.csv,false"})
  void aFileThatIsReadFromAFolderIsAnInput(String name, boolean isInput) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "RRF2");
    assertThat(OutputPaths.replacesInput(List.of(folder), file, NO_PLUGINS)).isEqualTo(isInput);
  }

  @Test
  void aResultDoesNotReplaceAPartOfItsTable() throws IOException {
    Path part = Files.writeString(folder.resolve("part-0.parquet"), "rows");
    assertThat(failure(2, "query", folder, "--index", "t", "-o", part))
        .contains("would replace its own input");
    assertThat(failure(2, "sql", folder, "SHOW TABLES", "-o", part))
        .contains("would replace its own input");
    assertThat(part).hasContent("rows");
  }

  @Test
  void aBagsFolderIsNotTakenForADataDirectory() throws IOException {
    Files.writeString(folder.resolve("metadata.yaml"), "rosbag2_bagfile_information:");
    assertThat(failure(1, "tag", folder, "keep=true")).contains("can be changed");
    assertThat(failure(1, "drop", folder, "run")).contains("can be changed");
    assertThat(folder.toFile().list()).containsExactly("metadata.yaml");
  }
}
