package dev.millrace.cli;

import dev.millrace.cli.output.Terminal;
import java.io.IOException;

/** A command, whose fields picocli has filled. */
interface Subcommand {
  /**
   * Does the work, and returns the exit code.
   *
   * @throws IOException if the result cannot be written
   */
  int run(Services services, Terminal terminal) throws IOException, InterruptedException;
}
