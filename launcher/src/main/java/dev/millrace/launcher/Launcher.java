package dev.millrace.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.wiring.FrameworkWiring;

/**
 * Starts Felix with the bundles of a distribution, and hands the arguments to the service that has
 * the property {@code millrace.main}.
 */
public final class Launcher {
  /** As in sysexits.h: neither the data nor the usage is at fault. */
  private static final int INTERNAL_ERROR = 70;

  private Launcher() {}

  public static void main(String[] arguments) {

    // The threads that hand work to this pool wait for it, so it needs every core, and not one
    // fewer.
    System.getProperties()
        .putIfAbsent(
            "java.util.concurrent.ForkJoinPool.common.parallelism",
            Integer.toString(Runtime.getRuntime().availableProcessors()));
    String version = Launcher.class.getPackage().getImplementationVersion();
    System.setProperty("millrace.version", Objects.requireNonNullElse(version, ""));
    int code;
    try {
      code = run(Path.of(System.getProperty("millrace.home", ".")), arguments);
    } catch (IOException
        | BundleException
        | InvalidSyntaxException
        | ReflectiveOperationException e) {
      System.err.println(
          "error: Millrace cannot start: " + (e instanceof BundleException ? e.getMessage() : e));
      code = INTERNAL_ERROR;
    } catch (RuntimeException | Error e) {
      // Left uncaught, it would end this thread alone, and Felix's would keep the process alive.
      System.err.println("error: this is a defect in Millrace or in a plug-in:");
      e.printStackTrace();
      code = INTERNAL_ERROR;
    }
    System.exit(code);
  }

  private static int run(Path home, String[] arguments)
      throws IOException, BundleException, InvalidSyntaxException, ReflectiveOperationException {
    ClassPathBundles connector = new ClassPathBundles(home);
    WarmUp.start(connector.headers(), arguments);
    Framework framework = new Felix(settings(Scratch.create(), connector), connector);
    framework.start();
    BundleContext context = framework.getBundleContext();
    UsageLeak.plug(context);
    List<Bundle> bundles = new ArrayList<>();
    Path conf = Path.of(System.getProperty("millrace.conf", home.resolve("conf").toString()));
    for (Path jar : jarsIn(conf, home)) {
      if (!connector.isLibrary(jar)) {
        bundles.add(context.installBundle(connector.locationOf(jar)));
      }
    }
    if (!framework.adapt(FrameworkWiring.class).resolveBundles(bundles)) {
      bundles = completed(bundles, jarsIn(home.resolve("conf"), home), framework);
    }
    if (connector.isEmpty()) {
      WarmUp.bundles(bundles, arguments);
    }
    for (Bundle bundle : bundles) {
      bundle.start(Bundle.START_TRANSIENT);
    }
    ServiceReference<?>[] mains =
        context.getAllServiceReferences(ToIntFunction.class.getName(), "(millrace.main=true)");
    @SuppressWarnings("unchecked")
    ToIntFunction<String[]> main =
        mains == null ? null : (ToIntFunction<String[]>) context.getService(mains[0]);
    if (main == null) {
      throw new BundleException(
          "the bundle set does not provide the commands, or a bundle that they need is missing");
    }
    return Boolean.getBoolean("millrace.rehearsal")
        ? Rehearsal.run(main, arguments, context)
        : main.applyAsInt(arguments);
  }

  private static Map<String, Object> settings(Path storage, ClassPathBundles connector) {
    Map<String, Object> settings = new HashMap<>();
    settings.put(Constants.FRAMEWORK_STORAGE, storage.toString());
    connector.addTo(settings);
    // No other process uses the cache directory, and no bundle adds a URL handler.
    settings.put("felix.cache.locking", "false");
    settings.put("felix.service.urlhandlers", "false");
    // Parallel resolving and uses constraints cost more at each start than they are worth for so
    // few bundles.
    settings.put("felix.resolver.parallelism", "1");
    settings.put("felix.systempackages.calculate.uses", "false");

    // A plug-in's new version is tried beside the old one.
    settings.put(Constants.FRAMEWORK_BSNVERSION, Constants.FRAMEWORK_BSNVERSION_MULTIPLE);
    // Flight Recorder rewrites event classes to call into its own internals.
    settings.put(Constants.FRAMEWORK_BOOTDELEGATION, "jdk.jfr.internal,jdk.jfr.internal.*");
    // Jetty would otherwise listen on port 8080 of every interface until the console configures it.
    settings.put("org.apache.felix.http.require.config", "true");
    settings.put("org.apache.felix.http.enable", "false");
    // Millrace reports a plug-in's problem in one line. The logs of Felix and Declarative Services
    // add the stack traces.
    boolean debug = Boolean.getBoolean("millrace.debug");
    settings.put("felix.log.level", debug ? "2" : "0");
    settings.put("ds.log.enabled", Boolean.toString(debug));
    return settings;
  }

  /**
   * Adds to a user's bundles those of the distribution's own set that they need, as Felix's
   * resolver finds them.
   */
  private static List<Bundle> completed(List<Bundle> named, List<Path> shipped, Framework framework)
      throws BundleException {
    List<Bundle> offered = new ArrayList<>();
    for (Path jar : shipped) {
      offered.add(framework.getBundleContext().installBundle("reference:" + jar.toUri()));
    }
    offered.removeAll(named);
    framework.adapt(FrameworkWiring.class).resolveBundles(named);
    List<Bundle> all = new ArrayList<>(named);
    for (Bundle bundle : offered) {
      if (bundle.getState() == Bundle.RESOLVED) {
        all.add(bundle);
      } else {
        bundle.uninstall();
      }
    }
    return all;
  }

  private static List<Path> jarsIn(Path conf, Path home) throws IOException, BundleException {
    Path list =
        Files.exists(conf.resolve("bundles.txt"))
            ? conf.resolve("bundles.txt")
            : home.resolve("conf/bundles.txt");
    List<Path> jars = new ArrayList<>();
    for (String line : Files.readAllLines(list)) {
      String name = line.replace("\uFEFF", "").strip();
      if (!name.isEmpty() && !name.startsWith("#")) {
        Path jar =
            Files.exists(conf.resolve(name))
                ? conf.resolve(name)
                : home.resolve("bundles").resolve(name);
        if (!Files.isRegularFile(jar)) {
          throw new BundleException(
              list
                  + " names '"
                  + name.replaceAll("\\p{Cc}", "?")
                  + "', which is neither beside it nor in "
                  + home.resolve("bundles"));
        }
        jars.add(jar);
      }
    }
    return jars;
  }
}
