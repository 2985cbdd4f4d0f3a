package dev.millrace.itests.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.header.Parameters;
import dev.millrace.internal.text.SettingNames;
import dev.millrace.itests.ApiBaseline;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks, in the manifests of the built jars, which of Millrace's bundles may use which. */
class BundleDependenciesIT {
  /** By symbolic name. */
  private static final Map<String, Attributes> MANIFESTS = new TreeMap<>();

  @BeforeAll
  static void readManifests() throws IOException {
    for (File file : ApiBaseline.BUILT.toFile().listFiles()) {
      if (file.getName().startsWith("millrace-")) {
        try (JarFile jar = new JarFile(file)) {
          Attributes manifest = jar.getManifest().getMainAttributes();
          if (manifest.getValue("Bundle-SymbolicName") != null) {
            MANIFESTS.put(manifest.getValue("Bundle-SymbolicName").split(";", 2)[0], manifest);
          }
        }
      }
    }
  }

  private static Set<String> clauses(String bundle, String... headers) {
    Set<String> names = new TreeSet<>();
    for (String header : headers) {
      names.addAll(new Parameters(MANIFESTS.get(bundle).getValue(header)).keySet());
    }
    return names;
  }

  private static Set<String> imports(String bundle) {
    return clauses(bundle, "Import-Package", "DynamicImport-Package");
  }

  /** The other bundles that it requires, or whose packages it imports, even dynamically. */
  private static Set<String> dependencies(String bundle) {
    Set<String> used = clauses(bundle, "Require-Bundle");
    for (String imported : imports(bundle)) {
      String pattern = imported.replace(".", "\\.").replace("*", ".*");
      MANIFESTS.keySet().stream()
          .filter(
              other ->
                  clauses(other, "Export-Package").stream().anyMatch(name -> name.matches(pattern)))
          .forEach(used::add);
    }
    used.remove(bundle);
    return used;
  }

  private static List<String> providersOf(String service) {
    return MANIFESTS.keySet().stream()
        .filter(
            bundle ->
                String.valueOf(MANIFESTS.get(bundle).getValue("Provide-Capability"))
                    .contains(service))
        .toList();
  }

  /** A path that comes back to one of its bundles, or an empty list if there is none. */
  private static List<String> cycleIn(Map<String, Set<String>> graph) {
    Set<String> visited = new HashSet<>();
    List<String> path = new ArrayList<>();
    return graph.keySet().stream().anyMatch(bundle -> leadsToCycle(graph, bundle, path, visited))
        ? path
        : List.of();
  }

  private static boolean leadsToCycle(
      Map<String, Set<String>> graph, String bundle, List<String> path, Set<String> visited) {
    boolean again = path.contains(bundle);
    path.add(bundle);
    if (again
        || (visited.add(bundle)
            && graph.getOrDefault(bundle, Set.of()).stream()
                .anyMatch(next -> leadsToCycle(graph, next, path, visited)))) {
      return true;
    }
    path.remove(path.size() - 1);
    return false;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dev.millrace.api.table.DataframeConverter",
        "dev.millrace.api.importer.RecordingImporter",
        "dev.millrace.api.ingest.IngestStrategy",
        "dev.millrace.api.subscribe.StoreSubscriber"
      })
  void plugInsImportOnlyPublicPackages(String service) {
    assertThat(providersOf(service))
        .hasSizeGreaterThanOrEqualTo(3)
        .allSatisfy(
            bundle -> {
              assertThat(imports(bundle))
                  .as("the imports of %s", bundle)
                  .isNotEmpty()
                  .noneMatch(name -> name.contains(".internal") || name.endsWith("*"));
              assertThat(clauses(bundle, "Require-Bundle", "Fragment-Host")).as(bundle).isEmpty();
            });
  }

  @Test
  void tablesDoNotDependOnRerunsFileFormat() {
    assertThat(dependencies("dev.millrace.rrd")).contains("dev.millrace.arrow.ipc");
    assertThat(
            Stream.concat(
                providersOf("dev.millrace.api.table.DataframeConverter").stream(),
                Stream.of("dev.millrace.tables", "dev.millrace.arrow")))
        .allSatisfy(
            bundle ->
                assertThat(dependencies(bundle)).as(bundle).doesNotContain("dev.millrace.rrd"));
  }

  @Test
  void nothingDependsOnTheCommandLine() {
    assertThat(MANIFESTS).containsKey("dev.millrace.cli");
    assertThat(MANIFESTS.keySet())
        .allSatisfy(
            bundle -> {
              assertThat(dependencies(bundle)).as(bundle).doesNotContain("dev.millrace.cli");
              assertThat(imports(bundle))
                  .as(bundle)
                  .noneMatch(name -> name.startsWith("dev.millrace.cli"));
            });
  }

  @Test
  void dependenciesHaveNoCycle() {
    Map<String, Set<String>> graph = new TreeMap<>();
    MANIFESTS.keySet().forEach(bundle -> graph.put(bundle, dependencies(bundle)));
    assertThat(cycleIn(graph)).isEmpty();

    graph.get("dev.millrace.chunk").add("dev.millrace.rrd");
    assertThat(cycleIn(graph)).as("a cycle that the test adds").contains("dev.millrace.chunk");
  }

  /** A setting that the commands do not know would reach their users in its quotes. */
  @Test
  void onlyTheCommandLineNamesItsFlags() throws IOException {
    Set<String> named = new TreeSet<>();
    try (Stream<Path> files = Files.walk(Path.of("../bundles"))) {
      for (Path file :
          files
              .filter(
                  path ->
                      path.toString()
                          .matches("\\.\\./bundles/(?!cli/)[^/]+/src/main/java/.*\\.java"))
              .toList()) {
        String source = Files.readString(file);
        assertThat(source).as(file.toString()).doesNotContainPattern("\"[^\"\n]*--[a-z]");
        Pattern.compile("‹([a-z-]+)›")
            .matcher(source)
            .results()
            .forEach(name -> named.add(name.group(1)));
      }
    }
    assertThat(named).containsExactlyInAnyOrderElementsOf(SettingNames.ALL);
  }
}
