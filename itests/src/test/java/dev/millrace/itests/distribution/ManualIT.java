package dev.millrace.itests.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.itests.Manual;
import dev.millrace.itests.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual works as it is written. */
class ManualIT {
  @Test
  void theTutorialRuns(@TempDir Path folder) throws IOException {
    assertThat(Manual.run("tutorial.md", folder))
        .containsPattern(
            "(?s)fleet/run-2 .*run-2 +91\\.5.*clip\\.rrd.*/dataset/.*/motor/temp +6\\b");
  }

  @Test
  void theReferenceIsCurrent() {
    String generated =
        Run.of(
                Path.of(System.getProperty("java.home"), "bin/java"),
                "-Dfile.encoding=UTF-8",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.millrace.cli.Reference")
            .ok();
    assertThat(Path.of("../docs/reference.md"))
        .as("CONTRIBUTING.md has the command that writes it anew")
        .content(UTF_8)
        .isEqualTo(generated);
  }

  @Test
  void everyLinkLeadsToAPageAndAHeading() throws IOException {
    List<Path> pages =
        Stream.concat(
                Stream.of("README.md", "CHANGELOG.md", "CONTRIBUTING.md")
                    .map(name -> Path.of("..", name)),
                Stream.of(new File("../docs").listFiles()).map(File::toPath))
            .filter(page -> page.toString().endsWith(".md"))
            .toList();
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (MatchResult link :
          Pattern.compile("\\]\\((?!http)([\\w./-]*)(?:#([\\w-]+))?\\)")
              .matcher(Files.readString(page))
              .results()
              .toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null
                && Files.readAllLines(target).stream()
                    .noneMatch(
                        line ->
                            line.startsWith("#")
                                && line.toLowerCase(Locale.ROOT)
                                    .replaceAll("^#+ |[^\\w -]", "")
                                    .replace(' ', '-')
                                    .equals(link.group(2))))) {
          broken.add(page + ": " + link.group());
        }
      }
    }
    assertThat(pages).hasSizeGreaterThan(15);
    assertThat(broken).isEmpty();
  }
}
