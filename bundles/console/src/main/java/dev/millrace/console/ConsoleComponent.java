package dev.millrace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.hub.ConsoleSettings;
import dev.millrace.internal.hub.Consoles;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.log.Log;
import jakarta.servlet.Filter;
import jakarta.servlet.Servlet;
import java.net.URLEncoder;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.servlet.whiteboard.HttpWhiteboardConstants;

/** Puts the console's servlets on the whiteboard, and has Jetty listen. */
@Component
public final class ConsoleComponent implements Consoles {
  private final BundleContext context;
  private final ConfigurationAdmin configuration;
  private @Nullable History history;

  @Activate
  public ConsoleComponent(BundleContext context, @Reference ConfigurationAdmin configuration) {
    this.context = context;
    this.configuration = configuration;
  }

  @Override
  public synchronized String open(ConsoleSettings settings, Hub hub, Log log)
      throws InterruptedException {
    if (history != null) {
      throw new IllegalStateException("a console is open already");
    }
    WebServer server = new WebServer(settings, context, log);
    History sampled = new History(hub);
    history = sampled;
    context.registerService(
        Filter.class,
        new Guard(settings),
        FrameworkUtil.asDictionary(
            Map.of(HttpWhiteboardConstants.HTTP_WHITEBOARD_FILTER_PATTERN, "/*")));
    serve("/", new PageServlet());
    serve("/api/*", new ApiServlet(hub, sampled, log));
    serve("/metrics", new MetricsServlet(hub));
    serve("/healthz", new HealthServlet(hub));
    serve(ViewerServlet.SERVICE + "/*", new ViewerServlet(hub.access(), settings.viewerOrigins()));
    server.start(configuration);
    sampled.start();
    return server.url() + "#token=" + URLEncoder.encode(hub.access().adminToken(), UTF_8);
  }

  private void serve(String pattern, Servlet servlet) {
    context.registerService(
        Servlet.class,
        servlet,
        FrameworkUtil.asDictionary(
            Map.of(HttpWhiteboardConstants.HTTP_WHITEBOARD_SERVLET_PATTERN, pattern)));
  }

  @Deactivate
  synchronized void deactivate() {
    if (history != null) {
      history.stop();
    }
  }
}
