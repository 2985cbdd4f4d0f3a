package dev.millrace.build;

import aQute.bnd.build.Workspace;
import aQute.bnd.osgi.BundleId;
import aQute.bnd.osgi.resource.ResourceUtils;
import aQute.bnd.repository.fileset.FileSetRepository;
import aQute.bnd.version.Version;
import biz.aQute.resolve.Bndrun;
import biz.aQute.resolve.RunResolution;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.resource.Resource;

/**
 * Resolves each .bndrun file to its bundles, and writes them as the launcher's two lists. The file
 * {@code subscriber/text-log.bndrun} becomes the set {@code subscriber:text-log}. A set lists only
 * the bundles that it adds to the files that it includes.
 */
public final class ResolveSets {
  private static final String ALWAYS = "always";

  /** How the sets begin that are not started, but lie on the class path of a command. */
  private static final String CONNECTED = "connected";

  private static final String SUFFIX = ".bndrun";

  private final FileSetRepository jars;
  private final Map<File, List<String>> resolved = new HashMap<>();

  private ResolveSets(FileSetRepository jars) {
    this.jars = jars;
  }

  /**
   * The arguments are the folder of .bndrun files, the folder of jars, the folder for the lists,
   * and the launcher's jar.
   */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    ResolveSets sets =
        new ResolveSets(new FileSetRepository("bundles", files(Path.of(arguments[1]), ".jar")));
    List<String> always =
        new ArrayList<>(
            List.of("# The bundles to start, in this order, from the folder \"bundles\"."));
    List<String> onDemand =
        new ArrayList<>(
            List.of(
                "# Sets of bundles that are started only when a command needs them: a name, and then its jars."));
    for (File file : files(folder, SUFFIX)) {
      String name =
          folder
              .relativize(file.toPath())
              .toString()
              .replace(SUFFIX, "")
              .replace(File.separatorChar, ':');
      if (name.equals(ALWAYS)) {
        always.addAll(sets.added(file));
      } else if (name.startsWith(CONNECTED)) {
        Path launcher = Path.of(arguments[3]);
        ConnectedJar.write(
            launcher,
            Path.of(arguments[1]),
            Stream.of(
                    sets.added(folder.resolve(ALWAYS + SUFFIX).toFile()),
                    sets.added(folder.resolve(CONNECTED + SUFFIX).toFile()),
                    sets.added(file))
                .flatMap(List::stream)
                .distinct()
                .toList(),
            launcher.resolveSibling("millrace-" + name + ".jar"));
      } else {
        onDemand.add(name + " " + String.join(" ", sets.added(file)));
      }
    }
    Path output = Files.createDirectories(Path.of(arguments[2]));
    Files.write(output.resolve("bundles.txt"), always);
    Files.write(output.resolve("on-demand.txt"), onDemand);
  }

  static List<File> files(Path folder, String suffix) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> file.toString().endsWith(suffix))
          .sorted()
          .map(Path::toFile)
          .toList();
    }
  }

  private List<String> added(File file) throws Exception {
    List<String> known = resolved.get(file.getCanonicalFile());
    if (known != null) {
      return known;
    }
    try (Bndrun run = Bndrun.createBndrun(null, file)) {
      Workspace workspace = run.getWorkspace();
      workspace.setOffline(true);
      workspace.addBasicPlugin(jars);
      RunResolution resolution = run.resolve();
      if (!resolution.isOK()) {
        throw new IllegalStateException(file + " cannot be resolved:\n" + resolution.report(true));
      }
      List<String> names = new ArrayList<>();
      for (Resource resource : resolution.sortByDependencies(resolution.required)) {
        BundleId bundle = ResourceUtils.getBundleId(resource);
        File jar = jars.get(bundle.getBsn(), Version.parseVersion(bundle.getVersion()), Map.of());
        // A multi-release jar has a resource for each version of Java too, which is no file.
        if (jar != null) {
          names.add(jar.getName());
        }
      }
      // Libraries start first, since some of our components wait for one, such as the console for
      // Jetty.
      names.sort(Comparator.comparing(name -> name.startsWith("millrace-")));
      for (File included : run.getIncluded()) {
        names.removeAll(added(included));
      }
      resolved.put(file.getCanonicalFile(), names);
      return names;
    }
  }
}
