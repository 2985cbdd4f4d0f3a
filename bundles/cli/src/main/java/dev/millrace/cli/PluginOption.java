package dev.millrace.cli;

import dev.millrace.api.ingest.StrategyStatus;
import dev.millrace.api.subscribe.SubscriberStatus;
import dev.millrace.internal.hub.PluginStatus;
import dev.millrace.internal.hub.Plugins;
import dev.millrace.query.QueryException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where plug-ins come from, and which of them run. */
final class PluginOption {
  @Option(
      names = "--plugins",
      paramLabel = "DIR",
      description =
          "Install the plug-ins (.jar) and configurations (.cfg) in this directory, and"
              + " apply changes to them while the command runs. Default: none, except that serve"
              + " and plugins use the installation's own plugins directory.")
  @Nullable Path directory;

  void defaultTo(Path shipped) {
    directory = directory == null && Files.isDirectory(shipped) ? shipped : directory;
  }

  /** Starts plug-ins only if --plugins was given, for a command that needs no strategy. */
  void startIfGiven(Services services) throws InterruptedException {
    if (directory != null) {
      start(services);
    }
  }

  /** Starts every strategy, and whatever is in the directory. */
  void start(Services services) throws InterruptedException {
    services.plugins().start(LogRelay.SET);
    services.plugins().start("strategies");
    if (directory != null) {
      services.plugins().watch(directory);
      services.flushLog();
    }
  }

  PluginStatus status(Services services) {
    return PluginStatus.of(services.ingestor(), services.subscriptions(), services.plugins());
  }

  /**
   * Starts the subscribers that come with Millrace and are named, or with "all" each of them.
   *
   * @return the names, with "all" and "none" spelled out
   */
  static List<String> startSubscribers(Collection<String> names, Services services) {
    requireNoneAlone("--subscribers", names);
    services.plugins().start(LogRelay.SET);
    List<String> running =
        services.subscriptions().subscribers().stream().map(SubscriberStatus::name).toList();
    SortedSet<String> known = new TreeSet<>(running);
    known.addAll(services.plugins().named(Plugins.SUBSCRIBER));
    Set<String> wanted = new LinkedHashSet<>();
    for (String name : names) {
      if (!known.contains(name) && !name.equals("all") && !name.equals("none")) {
        throw new QueryException("subscriber", name, List.copyOf(known));
      }
      wanted.addAll(name.equals("all") ? known : name.equals("none") ? List.of() : List.of(name));
    }
    wanted.stream()
        .filter(name -> !running.contains(name))
        .forEach(name -> services.plugins().start(Plugins.SUBSCRIBER + name));
    return List.copyOf(wanted);
  }

  /** Fails if a list of plug-ins has "none" beside other names. */
  static void requireNoneAlone(String option, Collection<String> names) {
    if (names.contains("none") && !names.stream().allMatch("none"::equals)) {
      throw new QueryException(
          option + " none goes with no other name; give either none or a list of names");
    }
  }

  /** Fails unless such a strategy is installed. */
  static void requireStrategy(String name, Services services) {
    List<String> known =
        services.ingestor().strategies().stream().map(StrategyStatus::name).distinct().toList();
    if (!known.contains(name)) {
      throw new QueryException("strategy", name, known);
    }
  }
}
