package dev.millrace.cli;

import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.log.Log;
import java.util.function.ToIntFunction;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;

/** The command line, as the service that the launcher runs: arguments in, exit code out. */
@Component(service = ToIntFunction.class, property = "millrace.main=true")
public final class Cli implements ToIntFunction<String[]> {
  private final Services services;

  @Activate
  public Cli(BundleContext context) {
    services = new Services(context);
  }

  @Override
  public int applyAsInt(String[] arguments) {
    Terminal terminal = Terminal.system();
    ServiceRegistration<Log> log = services.context().registerService(Log.class, terminal, null);
    try {
      return MainCommand.run(arguments, services, terminal);
    } finally {
      log.unregister();
    }
  }
}
