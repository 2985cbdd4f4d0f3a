package dev.millrace.itests.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Jar;
import dev.millrace.itests.ApiBaseline;
import java.io.File;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A program that was written against the last release keeps working. */
class ApiBaselineIT {
  static Set<String> bundles() throws Exception {
    Set<String> names = new TreeSet<>(List.of(ApiBaseline.RELEASED.toFile().list()));
    ApiBaseline.publicBundles().forEach(bundle -> names.add(bundle.getFileName().toString()));
    return names;
  }

  @ParameterizedTest
  @MethodSource("bundles")
  void theApiHasOnlyGrownAndSaysSo(String name) throws Exception {
    try (Jar built = new Jar(ApiBaseline.BUILT.resolve(name).toFile())) {
      for (String exported : ApiBaseline.publicPackages(built)) {
        assertThat(
                String.valueOf(
                    aQute
                        .bnd
                        .osgi
                        .Domain
                        .domain(built.getManifest())
                        .getExportPackage()
                        .get(exported)
                        .get("uses:")))
            .as("what %s shows", exported)
            .doesNotContain(".internal.");
      }
      if (Files.exists(ApiBaseline.RELEASED.resolve(name))) {
        try (Jar released = new Jar(ApiBaseline.RELEASED.resolve(name).toFile())) {
          assertThat(ApiBaseline.problems(built, released)).isEmpty();
        }
      }
    }
  }

  @Test
  void aClassThatGoesOrComesIsNoticed() throws Exception {
    File file = ApiBaseline.RELEASED.resolve("millrace-sdk.jar").toFile();
    try (Jar whole = new Jar(file);
        Jar less = new Jar(file)) {
      less.remove("dev/millrace/sdk/GeoPoints.class");
      assertThat(ApiBaseline.problems(less, whole))
          .singleElement()
          .asString()
          .contains("breaks programs", "GeoPoints REMOVED");
      assertThat(ApiBaseline.problems(whole, less))
          .singleElement()
          .asString()
          .contains("needs @Version", "GeoPoints ADDED");
    }
  }
}
