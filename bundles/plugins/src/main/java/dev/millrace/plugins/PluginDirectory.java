package dev.millrace.plugins;

import dev.millrace.api.store.InputException;
import dev.millrace.internal.log.Log;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/**
 * Keeps the framework in step with the jars and .cfg files of a directory.
 *
 * <p>Felix File Install does that too, but it cannot finish its first pass before ingestion starts,
 * gives up a working bundle for an update that does not resolve, and reports with stack traces.
 */
final class PluginDirectory implements AutoCloseable {
  /**
   * A change is applied once two polls have seen the same file, so that a file that is still being
   * copied is left alone.
   */
  private static final long POLL_MILLIS = 250;

  private final Path directory;
  private final BundleContext context;
  private final Log log;
  private final CheckSchedule checks = new CheckSchedule();
  private final JarInstaller installer;
  private final Configurations configurations;
  private final CountDownLatch closed = new CountDownLatch(1);

  /** How each file looked when it was last acted on, and when it was last seen. */
  private final Map<Path, String> handled = new HashMap<>();

  private Map<Path, String> seen = Map.of();
  private final Map<Path, Bundle> bundles = new ConcurrentSkipListMap<>();
  private final Map<Path, String> refusals = new HashMap<>();
  private final Set<String> reported = new HashSet<>();
  private volatile SortedMap<String, String> problems = new TreeMap<>();

  /** Installs what is there before it returns, and then watches on a thread of its own. */
  PluginDirectory(Path directory, BundleContext context, Log log) throws InterruptedException {
    if (!Files.isDirectory(directory)) {
      throw new InputException(directory.toString(), "no such directory");
    }

    this.directory = directory;
    this.context = context;
    this.log = log;
    this.installer = new JarInstaller(context);
    this.configurations = new Configurations(context);
    context.addServiceListener(checks);
    context.addBundleListener(checks);
    context.addFrameworkListener(checks);
    seen = look();
    step();
    Thread thread = new Thread(this::watch, "millrace-plug-ins");
    thread.setDaemon(true);
    thread.start();
  }

  /** By file name, what is wrong with it. */
  SortedMap<String, String> problems() {
    return Collections.unmodifiableSortedMap(problems);
  }

  private void watch() {
    try {
      while (!closed.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        try {
          step();
        } catch (RuntimeException e) {
          log.warn(directory + ": a change could not be applied: " + e);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Map<Path, String> look() {
    File[] entries = directory.toFile().listFiles();
    if (entries == null) {
      // Listing also fails when the process is out of file handles, which must uninstall nothing.
      return Files.isDirectory(directory) ? seen : Map.of();
    }
    Map<Path, String> files = new TreeMap<>();
    for (File entry : entries) {
      String name = entry.getName();
      if (!name.startsWith(".") && (name.endsWith(".jar") || name.endsWith(".cfg"))) {
        Path file = directory.resolve(name);
        try {
          BasicFileAttributes state = Files.readAttributes(file, BasicFileAttributes.class);
          files.put(file, state.size() + " " + state.lastModifiedTime() + " " + state.fileKey());
        } catch (IOException goneMeanwhile) {
          files.remove(file);
        }
      }
    }
    return files;
  }

  private void step() throws InterruptedException {
    Map<Path, String> now = look();
    SortedSet<Path> changed = new TreeSet<>(now.keySet());
    changed.addAll(handled.keySet());
    changed.removeIf(
        file ->
            Objects.equals(now.get(file), handled.get(file))
                || !Objects.equals(now.get(file), seen.get(file)));
    seen = now;
    if (changed.isEmpty()) {
      // A component may fail long after its files have changed, when it is first needed.
      if (checks.poll()) {
        report();
      }
      return;
    }
    checks.changed();
    for (Path file : changed) {
      handled.compute(file, (unused, old) -> now.get(file));
      refusals.remove(file);
      reported.removeIf(message -> message.startsWith(file + ": "));
    }
    // Configurations come first, so that a component starts with its own.
    configure(changed.stream().filter(file -> !isJar(file)).toList());
    if (changed.stream().anyMatch(PluginDirectory::isJar)) {
      // A jar that was refused is tried again, since the new jars may provide what it lacked.
      changed.addAll(refusals.keySet());
      install(changed.stream().filter(PluginDirectory::isJar).toList());
    }
    report();
  }

  private static boolean isJar(Path file) {
    return file.toString().endsWith(".jar");
  }

  private void configure(List<Path> files) throws InterruptedException {
    for (Path file : files) {
      try {
        if (handled.containsKey(file)) {
          configurations.update(file);
        } else {
          configurations.delete(file);
        }
        configurations.settle();
      } catch (IOException e) {
        refusals.put(file, InputException.describe(e));
      }
    }
  }

  /** All are installed before any is started, since they may import from each other. */
  private void install(List<Path> files) throws InterruptedException {
    Map<Path, Bundle> fresh = new TreeMap<>();
    for (Path file : files) {
      refusals.remove(file);
      try {
        if (handled.containsKey(file)) {
          fresh.put(file, installer.install(file));
        } else if (bundles.containsKey(file)) {
          installer.remove(bundles.remove(file));
        }
      } catch (JarInstaller.Refusal e) {
        refusals.put(file, e.getMessage());
      }
    }
    for (Map.Entry<Path, Bundle> entry : fresh.entrySet()) {
      try {
        installer.replace(bundles.get(entry.getKey()), entry.getValue());
        bundles.put(entry.getKey(), entry.getValue());
      } catch (JarInstaller.Refusal e) {
        refusals.put(entry.getKey(), e.getMessage());
      }
    }
  }

  private void report() {
    SortedMap<String, String> found = new TreeMap<>();
    for (Path file : new TreeSet<>(handled.keySet())) {
      Bundle bundle = bundles.get(file);
      String refusal = refusals.get(file);
      String problem =
          refusal != null
              ? refusal + (bundle == null ? "" : "; the version before it stays")
              : bundle == null ? null : installer.trouble(bundle);
      if (problem != null) {
        found.put(file.getFileName().toString(), problem);
        if (reported.add(file + ": " + problem)) {
          log.warn(file + ": " + problem);
        }
      }
    }
    problems = found;
  }

  /** Stops watching, and uninstalls the plug-ins. */
  @Override
  public void close() {
    closed.countDown();
    context.removeServiceListener(checks);
    context.removeBundleListener(checks);
    context.removeFrameworkListener(checks);
    configurations.close();
    for (Bundle bundle : List.copyOf(bundles.values())) {
      try {
        bundle.uninstall();
      } catch (BundleException | IllegalStateException e) {
        log.warn(directory + ": a plug-in cannot be uninstalled: " + e.getMessage());
      }
    }
  }
}
