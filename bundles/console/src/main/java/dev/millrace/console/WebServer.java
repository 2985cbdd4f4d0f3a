package dev.millrace.console;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.hub.ConsoleSettings;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.HubSettings;
import dev.millrace.internal.log.Log;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.servlet.runtime.HttpServiceRuntime;
import org.osgi.util.tracker.ServiceTracker;

/** Configures Felix's Jetty, which listens nowhere until then. */
final class WebServer {
  private static final String FELIX = "org.apache.felix.http";
  private static final long START_SECONDS = 20;

  private final ConsoleSettings settings;
  private final BundleContext context;
  private final InetAddress host;
  private final int port;

  /** Finds the port first, since Jetty would only log that it is taken. */
  WebServer(ConsoleSettings settings, BundleContext context, Log log) {
    this.settings = settings;
    this.context = context;
    int wanted = Objects.requireNonNullElse(settings.port(), ConsoleSettings.DEFAULT_PORT);
    try {
      host = InetAddress.getByName(settings.hub().bind());
      int found;
      try {
        found = tryPort(host, wanted);
      } catch (BindException taken) {
        if (settings.port() != null) {
          throw taken;
        }
        found = tryPort(host, 0);
        log.warn("port " + wanted + " is in use, so the console is on port " + found);
      }
      port = found;
    } catch (IOException e) {
      throw failure(wanted, String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT));
    }
  }

  private static int tryPort(InetAddress host, int port) throws IOException {
    try (ServerSocket socket = new ServerSocket(port, 1, host)) {
      return socket.getLocalPort();
    }
  }

  private HubException failure(int wanted, String cause) {
    return new HubException(
        "the console cannot listen on port "
            + wanted
            + " of "
            + settings.hub().bind()
            + ": "
            + cause
            + "; choose another with --console-port, or give --no-console",
        false);
  }

  /** Returns when requests are served. */
  void start(ConfigurationAdmin admin) throws InterruptedException {
    Map<String, Object> properties = new HashMap<>();
    properties.put(FELIX + ".host", host.getHostAddress());
    properties.put(FELIX + ".jetty.sendServerHeader", false);
    properties.put(FELIX + ".jetty.acceptors", 1);
    properties.put(FELIX + ".jetty.selectors", 1);
    properties.put(FELIX + ".jetty.headerBufferSize", 64 << 10);
    HubSettings.Tls tls = settings.hub().tls();
    try {
      if (tls == null) {
        properties.put(FELIX + ".enable", true);
        properties.put("org.osgi.service.http.port", port);
      } else {
        Path keys = requireNonNull(context.getDataFile("keys.p12")).toPath();
        properties.put(FELIX + "s.enable", true);
        properties.put(FELIX + "s.keystore", keys.toString());
        properties.put(FELIX + "s.keystore.password", KeyFile.write(tls, keys));
        properties.put("org.osgi.service.http.port.secure", port);
      }
      admin.getConfiguration(FELIX, "?").update(FrameworkUtil.asDictionary(properties));
    } catch (IOException | GeneralSecurityException e) {
      throw failure(port, String.valueOf(e.getMessage()));
    }
    ServiceTracker<HttpServiceRuntime, HttpServiceRuntime> runtime =
        new ServiceTracker<>(context, HttpServiceRuntime.class, null);
    runtime.open();
    try {
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(START_SECONDS);
      while (!isServing(runtime)) {
        if (System.nanoTime() - deadline > 0) {
          throw failure(port, "the server did not start");
        }
        Thread.sleep(10);
      }
    } finally {
      runtime.close();
    }
  }

  /** Jetty names its endpoints last of all. */
  private static boolean isServing(ServiceTracker<HttpServiceRuntime, HttpServiceRuntime> runtime) {
    ServiceReference<HttpServiceRuntime> reference = runtime.getServiceReference();
    return reference != null
        && reference.getProperty("osgi.http.endpoint") instanceof String[] endpoints
        && endpoints.length > 0;
  }

  /** For a browser on this machine. */
  String url() {
    String address =
        (host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host).getHostAddress();
    return (settings.hub().tls() == null ? "http://" : "https://")
        + (address.contains(":") ? "[" + address + "]" : address)
        + ":"
        + port
        + "/";
  }
}
