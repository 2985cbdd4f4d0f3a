package dev.millrace.itests;

import aQute.bnd.differ.Baseline;
import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.osgi.Instructions;
import aQute.bnd.osgi.Jar;
import aQute.bnd.osgi.Processor;
import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Diff;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Compares the built bundles with the last release's, whose public packages are kept in {@code
 * cnf/baseline}.
 */
public final class ApiBaseline {
  public static final Path RELEASED = Path.of("../cnf/baseline");
  public static final Path BUILT = Path.of("../launcher/target/millrace/bundles");

  private ApiBaseline() {}

  /** Makes what is built the new baseline. */
  public static void main(String[] arguments) throws Exception {
    Files.createDirectories(RELEASED);
    for (Path bundle : publicBundles()) {
      try (Jar jar = new Jar(bundle.toFile())) {
        Set<String> packages = publicPackages(jar);
        List.copyOf(jar.getResources().keySet()).stream()
            .filter(
                name ->
                    !name.equals("META-INF/MANIFEST.MF")
                        && !packages.contains(name.replaceFirst("/[^/]*$", "").replace('/', '.')))
            .forEach(jar::remove);
        jar.setReproducible("true");
        jar.write(RELEASED.resolve(bundle.getFileName()).toFile());
      }
    }
  }

  public static List<Path> publicBundles() throws Exception {
    List<Path> bundles = new ArrayList<>();
    for (File file : BUILT.toFile().listFiles()) {
      try (Jar jar = new Jar(file)) {
        if (!publicPackages(jar).isEmpty()) {
          bundles.add(file.toPath());
        }
      }
    }
    return bundles;
  }

  public static Set<String> publicPackages(Jar jar) throws Exception {
    return aQute.bnd.osgi.Domain.domain(jar.getManifest()).getExportPackage().keySet().stream()
        .filter(name -> name.startsWith("dev.millrace.") && !name.contains(".internal."))
        .collect(Collectors.toSet());
  }

  /** Whatever breaks a program, and every package that has grown without a new version. */
  public static List<String> problems(Jar newer, Jar older) throws Exception {
    List<String> problems = new ArrayList<>();
    try (Processor reporter = new Processor()) {
      for (Baseline.Info info :
          new Baseline(reporter, new DiffPluginImpl())
              .baseline(newer, older, new Instructions("!*.internal.*, *"))) {
        if (info.packageDiff.getDelta() == Delta.MAJOR
            || info.packageDiff.getDelta() == Delta.REMOVED) {
          problems.add("breaks programs: " + changes(info.packageDiff));
        } else if (info.mismatch) {
          problems.add(
              "needs @Version(\"" + info.suggestedVersion + "\"): " + changes(info.packageDiff));
        }
      }
    }
    return problems;
  }

  private static String changes(Diff diff) {
    return diff.getDelta() == Delta.ADDED || diff.getDelta() == Delta.REMOVED
        ? diff.getName() + " " + diff.getDelta()
        : diff.getName()
            + diff.getChildren().stream()
                .filter(child -> child.getDelta().compareTo(Delta.UNCHANGED) > 0)
                .map(ApiBaseline::changes)
                .toList();
  }
}
