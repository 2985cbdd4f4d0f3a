package dev.millrace.console;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.HubConsole;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.StickyPort;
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
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.servlet.runtime.HttpServiceRuntime;
import org.osgi.util.tracker.ServiceTracker;

/** Configures Felix's Jetty server, which does not listen until it is configured. */
final class WebServer {
  private static final String FELIX = "org.apache.felix.http";
  private static final long START_SECONDS = 20;

  private final ConsoleComponent.Settings settings;
  private final ConfigurationAdmin admin;
  private final Access access;
  private final Log log;
  private final VitalThread renewer =
      new VitalThread("millrace-console-tls", "renews the console's certificate", this::renew);
  private Access.@Nullable TlsIdentity identity;
  private final boolean listening;
  private final BundleContext context;
  private final InetAddress host;
  private final int port;

  /** Checks that the port is free, since Jetty would only log a port that is taken. */
  WebServer(
      ConsoleComponent.Settings settings,
      Access access,
      BundleContext context,
      ConfigurationAdmin admin,
      Log log) {
    this.admin = admin;
    this.access = access;
    this.log = log;
    this.identity = access.identity();
    StickyPort sticky = new StickyPort(context);
    // Jetty stays up while the console is restarted.
    listening = sticky.orElse(0) != 0;
    this.settings = settings;
    this.context = context;
    int wanted = settings.port() < 0 ? HubConsole.DEFAULT_PORT : settings.port();
    try {
      host = InetAddress.getByName(settings.bind());
      int found;
      try {
        found = listening ? sticky.orElse(0) : tryPort(host, wanted);
      } catch (BindException taken) {
        if (settings.port() >= 0) {
          throw taken;
        }
        found = tryPort(host, 0);
        log.warn("port " + wanted + " is in use, so the console is on port " + found);
      }
      port = found;
      sticky.note(port);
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
            + settings.bind()
            + ": "
            + cause
            + "; choose another with ‹console-port›, or give ‹no-console›",
        false);
  }

  /** Waits until Jetty serves requests, and returns the URL for a browser on this machine. */
  String start() throws InterruptedException {
    if (!listening) {
      configure();
      awaitServing();
    }
    if (identity != null) {
      renewer.start();
    }
    return url();
  }

  void stop() {
    renewer.retire();
  }

  /**
   * Gives Jetty a new key store whenever the certificate is renewed. Jetty then restarts on the
   * same port.
   */
  private void renew() throws InterruptedException {
    for (; !renewer.isRetired(); renewer.pause(TimeUnit.MILLISECONDS.toNanos(250))) {
      if (!Objects.equals(identity, access.identity())) {
        identity = access.identity();
        try {
          configure();
        } catch (HubException e) {
          log.warn(String.valueOf(e.getMessage()));
        }
      }
    }
  }

  private void configure() {
    Map<String, Object> properties = new HashMap<>();
    properties.put(FELIX + ".host", host.getHostAddress());
    properties.put(FELIX + ".jetty.sendServerHeader", false);
    properties.put(FELIX + ".jetty.acceptors", 1);
    properties.put(FELIX + ".jetty.selectors", 1);
    properties.put(FELIX + ".jetty.headerBufferSize", 64 << 10);

    try {
      if (identity == null) {
        properties.put(FELIX + ".enable", true);
        properties.put("org.osgi.service.http.port", port);
      } else {
        Path keys = requireNonNull(context.getDataFile("keys.p12")).toPath();
        properties.put(FELIX + "s.enable", true);
        properties.put(FELIX + "s.keystore", keys.toString());
        properties.put(FELIX + "s.keystore.password", KeyFile.write(identity, keys));
        properties.put("org.osgi.service.http.port.secure", port);
      }
      admin.getConfiguration(FELIX, "?").update(FrameworkUtil.asDictionary(properties));
    } catch (IOException | GeneralSecurityException e) {
      throw failure(port, String.valueOf(e.getMessage()));
    }
  }

  private void awaitServing() throws InterruptedException {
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

  /** Publishing its endpoints is the last step of Jetty's start. */
  private static boolean isServing(ServiceTracker<HttpServiceRuntime, HttpServiceRuntime> runtime) {
    ServiceReference<HttpServiceRuntime> reference = runtime.getServiceReference();
    return reference != null
        && reference.getProperty("osgi.http.endpoint") instanceof String[] endpoints
        && endpoints.length > 0;
  }

  private String url() {
    String address =
        (host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host).getHostAddress();
    return (access.identity() == null ? "http://" : "https://")
        + (address.contains(":") ? "[" + address + "]" : address)
        + ":"
        + port
        + "/";
  }
}
