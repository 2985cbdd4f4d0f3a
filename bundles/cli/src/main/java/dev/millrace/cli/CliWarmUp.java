package dev.millrace.cli;

import dev.millrace.cells.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.osgi.annotation.bundle.Header;

/** Loads the classes that parse arguments and write JSON while the framework is still starting. */
@Header(name = "Millrace-Warm-Up", value = "${@class}")
public final class CliWarmUp implements Consumer<String[]> {
  @Override
  public void accept(String[] arguments) {
    MainCommand.parser(arguments);
    try {
      new Json().object(json -> json.writeNumberField("seconds", 0.5));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
