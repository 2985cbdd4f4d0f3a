package dev.millrace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.read.Recordings;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubConsole;
import dev.millrace.internal.hub.HubServer;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.hub.Plugins;
import dev.millrace.internal.log.Activation;
import jakarta.servlet.Filter;
import jakarta.servlet.Servlet;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.log.LogReaderService;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;
import org.osgi.service.servlet.whiteboard.HttpWhiteboardConstants;

/**
 * Starts the console: it registers the servlets with OSGi's HTTP whiteboard, and tells Jetty to
 * listen.
 */
@Component(
    configurationPid = HubConsole.CONFIGURATION,
    configurationPolicy = ConfigurationPolicy.REQUIRE,
    immediate = true)
@Designate(ocd = ConsoleComponent.Settings.class)
public final class ConsoleComponent implements HubConsole {
  /** The console's configuration. */
  @ObjectClassDefinition(
      name = "Millrace console",
      description = "A hub's web page, metrics and feed for Rerun's web viewer.")
  public @interface Settings {
    @AttributeDefinition(description = "The address to listen on.")
    String bind() default "127.0.0.1";

    @AttributeDefinition(
        description =
            "The port to listen on. 0 picks any free port. -1 picks 9880, or any free port if that is taken.",
        min = "-1",
        max = "65535")
    int port() default -1;

    @AttributeDefinition(
        description =
            "The host names by which the console may be reached, besides localhost, the machine's name and all IP addresses.")
    String[] hosts() default {};

    @AttributeDefinition(
        description =
            "The origins of web pages that may read from the hub, besides those that Rerun allows, as patterns with *.")
    String[] origins() default {};
  }

  /** Dynamic, so that the console can show a hub whose port is being restarted. */
  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  volatile @Nullable HubServer server;

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  volatile @Nullable Catalog catalog;

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  volatile @Nullable Plugins plugins;

  private final List<ServiceRegistration<?>> whiteboard = new ArrayList<>();
  private final History history;
  private final Problems problems;
  private final WebServer web;
  private final String link;

  @Activate
  public ConsoleComponent(
      BundleContext context,
      Settings settings,
      @Reference Hub hub,
      @Reference HubAdmin admin,
      @Reference Access access,
      @Reference HubTables tables,
      @Reference Recordings recordings,
      @Reference ConfigurationAdmin configuration,
      @Reference LogReaderService logs,
      @Reference(service = LoggerFactory.class) Logger log)
      throws Exception {
    HubServices services = new HubServices(hub, admin, tables, recordings, () -> plugins);
    web =
        Activation.logged(
            log, () -> new WebServer(settings, access, context, configuration, log::warn));
    history = new History(hub);
    problems = new Problems(logs);
    RoleCheck roles = new RoleCheck(access, hub.clients());
    whiteboard.add(
        context.registerService(
            Filter.class,
            new Guard(settings, roles),
            FrameworkUtil.asDictionary(
                Map.of(HttpWhiteboardConstants.HTTP_WHITEBOARD_FILTER_PATTERN, "/*"))));
    Map.<String, Servlet>of(
            "/",
            new PageServlet(),
            "/api/*",
            new ApiServlet(
                services,
                roles,
                history,
                problems,
                () -> Optional.ofNullable(server).map(HubServer::url).orElse(""),
                log::warn),
            "/metrics",
            new MetricsServlet(hub, admin),
            "/healthz",
            new HealthServlet(hub),
            String.join(
                " ",
                ViewerServlet.SERVICE + "/*",
                ViewerServlet.CATALOG + "/*",
                ViewerServlet.VERSION),
            new ViewerServlet(services, () -> catalog, List.of(settings.origins())))
        .forEach(
            (pattern, servlet) ->
                whiteboard.add(
                    context.registerService(
                        Servlet.class,
                        servlet,
                        FrameworkUtil.asDictionary(
                            Map.of(
                                HttpWhiteboardConstants.HTTP_WHITEBOARD_SERVLET_PATTERN,
                                pattern.split(" ", -1))))));
    link =
        Activation.logged(log, web::start)
            + "#token="
            + URLEncoder.encode(access.adminToken(), UTF_8);
    history.start();
  }

  @Override
  public String link() {
    return link;
  }

  /** Unregisters the {@link Guard} last, so that no servlet is ever served without it. */
  @Deactivate
  void deactivate() {
    history.stop();
    problems.close();
    web.stop();
    for (int i = whiteboard.size() - 1; i >= 0; i--) {
      whiteboard.get(i).unregister();
    }
  }
}
