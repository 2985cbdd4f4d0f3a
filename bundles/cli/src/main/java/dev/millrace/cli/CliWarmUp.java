package dev.millrace.cli;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Header;
import picocli.CommandLine;

/** Builds the parser for the arguments while the framework is still starting. */
@Header(name = "Millrace-Warm-Up", value = "${@class}")
public final class CliWarmUp implements Consumer<String[]> {
  private record Early(List<String> arguments, CommandLine parser) {}

  private static final AtomicReference<@Nullable Early> EARLY = new AtomicReference<>();

  @Override
  public void accept(String[] arguments) {
    synchronized (EARLY) {
      EARLY.set(new Early(List.of(arguments), MainCommand.parser(arguments)));
    }
  }

  /** The parser that was built for these arguments, or else a new one. */
  static CommandLine parser(String[] arguments) {
    synchronized (EARLY) {
      Early early = EARLY.getAndSet(null);
      return early != null && early.arguments.equals(List.of(arguments))
          ? early.parser
          : MainCommand.parser(arguments);
    }
  }
}
