package dev.millrace.cli;

import dev.millrace.cli.output.Terminal;
import java.util.function.ToIntFunction;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The command line, as the service that the launcher runs: arguments in, exit code out. */
@Component(service = ToIntFunction.class, property = "millrace.main=true")
public final class Cli implements ToIntFunction<String[]> {
  private final Services services;

  @Activate
  public Cli(@Reference Services services) {
    this.services = services;
  }

  @Override
  public int applyAsInt(String[] arguments) {
    Terminal terminal = Terminal.system();
    services.log().showOn(terminal);
    try {
      return MainCommand.run(arguments, services, terminal);
    } finally {
      services.flushLog();
    }
  }
}
