package dev.millrace.cli;

import java.util.function.Consumer;
import org.osgi.annotation.bundle.Header;

/** Loads the classes that parse arguments while the framework is still starting. */
@Header(name = "Millrace-Warm-Up", value = "${@class}")
public final class CliWarmUp implements Consumer<String[]> {
  @Override
  public void accept(String[] arguments) {
    MainCommand.parser(arguments);
  }
}
