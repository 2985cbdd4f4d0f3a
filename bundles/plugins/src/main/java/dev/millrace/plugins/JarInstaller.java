package dev.millrace.plugins;

import dev.millrace.api.store.InputException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;

/**
 * Installs and replaces plug-ins. A new version is installed beside the old one, which is removed
 * only once the new one has started, so a bad jar leaves things as they were.
 */
final class JarInstaller {
  private static final int TIMEOUT_SECONDS = 10;

  /** Why a jar is not running, in words for its author. */
  static final class Refusal extends Exception {
    Refusal(String reason) {
      super(reason);
    }
  }

  private final BundleContext context;
  private final FrameworkWiring wiring;
  private int installs;

  JarInstaller(BundleContext context) {
    this.context = context;
    this.wiring = context.getBundle(Constants.SYSTEM_BUNDLE_LOCATION).adapt(FrameworkWiring.class);
  }

  /** Installs a copy of the file, which may then change without harm. It is not started yet. */
  Bundle install(Path file) throws Refusal {
    byte[] bytes;
    try {
      bytes = Files.readAllBytes(file);
      check(file, bytes);
    } catch (ZipException | EOFException | IllegalArgumentException e) {
      throw new Refusal("it is not a complete jar (" + e.getMessage() + ")");
    } catch (IOException e) {
      throw new Refusal(InputException.describe(e));
    }
    try {
      return context.installBundle(
          "plug-in:" + ++installs + ":" + file.getFileName(), new ByteArrayInputStream(bytes));
    } catch (BundleException | IllegalArgumentException e) {
      throw new Refusal("its manifest is wrong: " + rootCause(e).getMessage());
    }
  }

  private static void check(Path file, byte[] bytes) throws IOException, Refusal {
    try (ZipFile directory = new ZipFile(file.toFile());
        ZipInputStream entries = new ZipInputStream(new ByteArrayInputStream(bytes))) {
      // Reading an entry to its end checks its checksum.
      for (ZipEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
        entries.transferTo(OutputStream.nullOutputStream());
      }
      ZipEntry manifest = directory.getEntry(JarFile.MANIFEST_NAME);
      if (manifest == null
          || new java.util.jar.Manifest(directory.getInputStream(manifest))
                  .getMainAttributes()
                  .getValue(Constants.BUNDLE_SYMBOLICNAME)
              == null) {
        throw new Refusal(
            "it is not an OSGi bundle: its manifest has no " + Constants.BUNDLE_SYMBOLICNAME);
      }
    }
  }

  /** Starts an installed bundle in place of an old one. If that fails, it is uninstalled. */
  void replace(@Nullable Bundle old, Bundle bundle) throws Refusal, InterruptedException {
    try {
      if (!wiring.resolveBundles(List.of(bundle))) {
        throw new Refusal(whatIsMissing(bundle));
      }
      stop(old);
      start(bundle);
      String failure = old == null ? null : trouble(bundle, false);
      if (failure != null) {
        throw new Refusal(failure);
      }
    } catch (Refusal e) {
      remove(bundle);
      if (old != null) {
        start(old);
      }
      throw e;
    }
    if (old != null) {
      remove(old);
    }
  }

  private String whatIsMissing(Bundle bundle) {
    List<String> missing = new ArrayList<>();
    for (BundleRequirement need :
        bundle.adapt(BundleRevision.class).getDeclaredRequirements(null)) {
      Map<String, String> directives = need.getDirectives();
      if (directives
              .getOrDefault(Constants.RESOLUTION_DIRECTIVE, Constants.RESOLUTION_MANDATORY)
              .equals(Constants.RESOLUTION_MANDATORY)
          && directives
              .getOrDefault(Constants.EFFECTIVE_DIRECTIVE, Constants.EFFECTIVE_RESOLVE)
              .equals(Constants.EFFECTIVE_RESOLVE)
          && wiring.findProviders(need).isEmpty()) {
        missing.add(
            describe(need.getNamespace(), directives.getOrDefault(Constants.FILTER_DIRECTIVE, "")));
      }
    }
    return missing.isEmpty()
        ? "the packages that it imports come from bundles that cannot be resolved, or that conflict"
        : "it needs " + String.join(" and ", missing) + ", which nothing provides";
  }

  private static String describe(String namespace, String filter) {
    Matcher name =
        Pattern.compile("\\(" + Pattern.quote(namespace) + "=([^)]*)\\)").matcher(filter);
    Matcher version = Pattern.compile("version>?=([^)]*)\\)").matcher(filter);
    String kind =
        namespace.equals(BundleRevision.PACKAGE_NAMESPACE)
            ? "package "
            : namespace.equals(BundleRevision.BUNDLE_NAMESPACE) ? "bundle " : "";
    return !name.find()
        ? namespace + " " + filter
        : kind + name.group(1) + (version.find() ? " " + version.group(1) : "");
  }

  private void start(Bundle bundle) throws Refusal, InterruptedException {
    if (bundle.getHeaders("").get(Constants.FRAGMENT_HOST) == null) {
      guarded(() -> bundle.start(Bundle.START_TRANSIENT));
    }
  }

  /**
   * Stops a bundle. A failure needs no handling, since the framework removes the bundle's services
   * even if its activator throws.
   */
  private boolean stop(@Nullable Bundle bundle) throws InterruptedException {
    return bundle == null || attempt(() -> bundle.stop(Bundle.STOP_TRANSIENT));
  }

  /**
   * Uninstalls, and lets go of the class loader. Plug-ins that imported from it are wired afresh.
   */
  void remove(Bundle bundle) throws InterruptedException {
    if (bundle.getState() != Bundle.STARTING && attempt(bundle::uninstall)) {
      List<Bundle> active =
          wiring.getDependencyClosure(List.of(bundle)).stream()
              .filter(other -> other.getState() == Bundle.ACTIVE)
              .toList();
      CountDownLatch refreshed = new CountDownLatch(1);
      wiring.refreshBundles(List.of(bundle), event -> refreshed.countDown());
      if (refreshed.await(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
        for (Bundle other : active) {
          attempt(() -> other.start(Bundle.START_TRANSIENT));
        }
      }
    }
  }

  /** What keeps the components of an installed bundle from running; null if nothing does. */
  @Nullable String trouble(Bundle bundle) {
    return trouble(bundle, true);
  }

  private @Nullable String trouble(Bundle bundle, boolean waitingCounts) {
    if (bundle.getState() == Bundle.INSTALLED) {
      return whatIsMissing(bundle);
    }
    ServiceComponentRuntime runtime = runtime(context);
    if (waitingCounts
        && Stream.of(
                "Service-Component",
                Constants.BUNDLE_ACTIVATOR,
                Constants.EXPORT_PACKAGE,
                Constants.FRAGMENT_HOST)
            .allMatch(header -> bundle.getHeaders().get(header) == null)) {
      return "it has no components and exports nothing, so it does nothing; a plug-in's class needs @Component, and bnd has to build the jar";
    }
    for (ComponentDescriptionDTO component : runtime.getComponentDescriptionDTOs(bundle)) {
      Collection<ComponentConfigurationDTO> instances =
          runtime.getComponentConfigurationDTOs(component);
      if (waitingCounts && instances.isEmpty() && "require".equals(component.configurationPolicy)) {
        return "component "
            + component.name
            + " waits for "
            + String.join(".cfg and ", component.configurationPid)
            + ".cfg";
      }
      try {
        bundle.loadClass(component.implementationClass);
      } catch (ClassNotFoundException | LinkageError e) {
        return "component " + component.name + " cannot be loaded: " + e;
      }
      for (ComponentConfigurationDTO instance : instances) {
        if (instance.failure != null) {
          return "component " + component.name + " failed to start: " + lastCause(instance.failure);
        }
      }
    }
    return null;
  }

  private static String lastCause(String stackTrace) {
    List<String> causes =
        stackTrace.lines().filter(line -> line.startsWith("Caused by: ")).toList();
    return causes.isEmpty()
        ? stackTrace.lines().findFirst().orElse("")
        : causes.get(causes.size() - 1).substring("Caused by: ".length());
  }

  private interface Change {
    void make() throws BundleException;
  }

  private static boolean attempt(Change change) throws InterruptedException {
    try {
      guarded(change);
      return true;
    } catch (Refusal e) {
      return false;
    }
  }

  /**
   * Starts, stops or uninstalls a bundle. That runs the plug-in's own code, so it happens on a
   * thread that is abandoned if the code hangs.
   */
  private static void guarded(Change change) throws Refusal, InterruptedException {
    FutureTask<Boolean> done =
        new FutureTask<>(
            () -> {
              change.make();
              return true;
            });
    Thread thread = new Thread(done, "millrace-plug-in-life-cycle");
    thread.setDaemon(true);
    thread.start();
    try {
      done.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw new Refusal("it failed to start: " + rootCause(e));
    } catch (TimeoutException e) {
      done.cancel(true);
      throw new Refusal("it has not started within " + TIMEOUT_SECONDS + " s");
    }
  }

  private static Throwable rootCause(Throwable thrown) {
    return thrown.getCause() == null ? thrown : rootCause(thrown.getCause());
  }

  static ServiceComponentRuntime runtime(BundleContext context) {
    return context.getService(context.getServiceReference(ServiceComponentRuntime.class));
  }
}
