package dev.millrace.plugins;

import dev.millrace.api.store.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.wiring.FrameworkWiring;

/**
 * Starts the distribution's optional bundles on demand. They come in named sets, such as "journal",
 * so that a command pays only for the sets that it needs.
 */
final class BundleSets {

  private final BundleContext context;
  private final Path home;

  /**
   * The bundles on the JVM's class path. They are installed only once they are to start, or another
   * has to be wired to them.
   */
  private final List<String> connected;

  BundleSets(BundleContext context) {
    this.context = context;
    String locations = context.getProperty("millrace.connected");
    this.connected = locations == null ? List.of() : List.of(locations.split(" ", -1));
    this.home = Path.of(Objects.requireNonNullElse(context.getProperty("millrace.home"), "."));
  }

  /** Each set's jars, by its name. */
  private Map<String, List<String>> sets() {
    Map<String, List<String>> sets = new TreeMap<>();
    read(home.resolve("conf/on-demand.txt"), sets);
    String own = context.getProperty("millrace.conf");
    if (own != null && Files.exists(Path.of(own, "on-demand.txt"))) {
      read(Path.of(own, "on-demand.txt"), sets);
    }
    sets.values().removeIf(List::isEmpty);
    return sets;
  }

  private static void read(Path file, Map<String, List<String>> sets) {
    try {
      for (String line : Files.readAllLines(file)) {
        List<String> words = List.of(line.replace("\uFEFF", "").strip().split("\\s+", -1));
        if (!words.get(0).isEmpty() && !words.get(0).startsWith("#")) {
          sets.put(words.get(0), words.subList(1, words.size()));
        }
      }
    } catch (IOException e) {
      throw new InputException(file.toString(), InputException.describe(e));
    }
  }

  boolean has(String set) {
    return sets().containsKey(set);
  }

  /** The distribution's own directory of plug-ins. */
  Path plugins() {
    return home.resolve("plugins");
  }

  List<String> named(String prefix) {
    return sets().keySet().stream()
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()))
        .toList();
  }

  /** Does nothing for bundles that are running. */
  void start(String set) {
    try {
      for (Bundle bundle : install(set)) {
        bundle.start(Bundle.START_TRANSIENT);
      }
    } catch (BundleException e) {
      throw cannotStart(set, e);
    }
  }

  private InputException cannotStart(String set, BundleException cause) {
    return new InputException(
        home.toString(), "the bundles for '" + set + "' cannot start: " + cause.getMessage());
  }

  /**
   * Installs a set, and loads its classes in the background. A failure there is ignored, since it
   * happens again, and is reported, when the set is started.
   */
  void prepare(String set) {
    List<Bundle> bundles = install(set);
    // Resolved here, so that the other thread needs none of the framework's locks.
    if (!context.getBundle(0).adapt(FrameworkWiring.class).resolveBundles(bundles)) {
      return;
    }
    for (Bundle bundle : bundles) {
      String name = bundle.getHeaders("").get("Millrace-Warm-Up");
      if (name != null && Runtime.getRuntime().availableProcessors() > 1) {
        Thread thread =
            new Thread(
                new FutureTask<>(() -> bundle.loadClass(name).getConstructor().newInstance()),
                "millrace-warm-up");
        thread.setDaemon(true);
        thread.start();
      }
    }
  }

  private List<Bundle> install(String set) {
    try {
      List<Bundle> bundles = new ArrayList<>();
      for (String jar : sets().getOrDefault(set, List.of())) {
        Path own =
            Path.of(
                Objects.requireNonNullElse(context.getProperty("millrace.conf"), home.toString()),
                jar);
        String uri =
            (Files.exists(own) ? own : home.resolve("bundles").resolve(jar)).toUri().toString();
        if (!connected.contains(uri)) {
          for (String library : connected) {
            context.installBundle(library);
          }
          bundles.add(context.installBundle("reference:" + uri));
        } else {
          bundles.add(context.installBundle(uri));
        }
      }
      return bundles;
    } catch (BundleException e) {
      throw cannotStart(set, e);
    }
  }
}
