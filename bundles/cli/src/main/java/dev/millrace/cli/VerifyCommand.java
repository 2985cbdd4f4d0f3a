package dev.millrace.cli;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.cli.output.Terminal;
import dev.millrace.cli.output.Units;
import dev.millrace.rrd.RrdVerifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "verify",
    description = "Check every message and footer. Exits 1 on damage or truncation.",
    footer = {"%nExamples:", "  millrace verify drive.rrd", "  millrace verify runs/*.rrd"})
final class VerifyCommand implements Subcommand {
  /** After so many in one file, problems are only counted. */
  private static final int MAX_REPORTED = 20;

  @Mixin Inputs inputs = new Inputs();

  @Override
  public int run(Services services, Terminal terminal) {
    try {
      return verifyAll(terminal);
    } catch (IOException e) {
      // Not even a closed pipe may pass for success here.
      terminal.error("cannot write the result: " + InputException.describe(e));
      return MainCommand.BAD_DATA;
    }
  }

  private int verifyAll(Terminal terminal) throws IOException {

    boolean sound = true;
    for (Path file : inputs.files) {
      try (ByteSource bytes = Inputs.open(file)) {
        sound &= verify(bytes, terminal);
      } catch (InputException unreadable) {
        terminal.error(String.valueOf(unreadable.getMessage()));
        sound = false;
      }
      terminal.text().flush();
    }
    return sound ? 0 : MainCommand.BAD_DATA;
  }

  private static boolean verify(ByteSource bytes, Terminal terminal) throws IOException {
    AtomicInteger reported = new AtomicInteger();
    RrdVerifier.Summary found =
        RrdVerifier.verify(
            bytes,
            problem -> {
              if (reported.getAndIncrement() < MAX_REPORTED) {
                terminal.error(String.valueOf(problem.getMessage()));
              }
            },
            note -> terminal.warn(String.valueOf(note.getMessage())));
    terminal.println(
        "%s: %s; %s in %s%s"
            .formatted(
                bytes.name(),
                found.problems() == 0 ? "ok" : Units.count(found.problems(), "problem"),
                Units.count(found.rows(), "row"),
                Units.count(found.chunks(), "chunk"),
                found.footers() == 0 && found.problems() == 0
                    ? "; no footer, which `millrace optimize` adds"
                    : ""));
    return found.problems() == 0;
  }
}
