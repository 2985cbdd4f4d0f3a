package dev.millrace.cli;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableListener;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.inputs.Input;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.internal.journal.DataDirectory;
import dev.millrace.internal.rrd.RrdVerifier;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description =
        "Check every message and footer of the files, and exit with 1 if any is damaged"
            + " or cut off.",
    sortOptions = false,
    footer = {"%nExamples:", "  millrace verify drive.rrd", "  millrace verify runs/*.rrd"})
final class VerifyCommand implements Subcommand {
  /** This many problems of one file are printed. Further ones are only counted. */
  private static final int MAX_REPORTED = 20;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = Inputs.DESCRIPTION_WITHOUT_FOLDERS)
  List<Path> files = List.of();

  @Mixin TableOptions.Timing timing = new TableOptions.Timing();
  @Mixin TableOptions tables = new TableOptions();
  @Mixin PluginOption plugins = new PluginOption();

  @Override
  public int run(Services services, Terminal terminal) throws InterruptedException {
    tables.time(timing);
    tables.expect(files);
    plugins.startIfGiven(services);
    try {
      return verifyAll(services, terminal);
    } catch (IOException e) {
      // Other commands exit with 0 on a closed pipe. Here that would claim that unchecked files
      // are sound.
      terminal.error("cannot write the result: " + InputException.describe(e));
      return MainCommand.BAD_DATA;
    }
  }

  private int verifyAll(Services services, Terminal terminal) throws IOException {

    boolean sound = true;
    for (Path file : files) {
      try {
        sound &=
            InputPaths.isDataDirectory(file)
                ? verifyDirectory(file, services, terminal)
                : verifyFile(file, services, terminal);
      } catch (InputException unreadable) {
        terminal.error(String.valueOf(unreadable.getMessage()));
        sound = false;
      }
      terminal.text().flush();
    }
    return sound ? 0 : MainCommand.BAD_DATA;
  }

  private boolean verifyFile(Path file, Services services, Terminal terminal) throws IOException {
    try (Input input = Inputs.read(file, tables, services, terminal)) {
      if (!input.isTable() && !input.isImported()) {
        return verify(input.bytes(), true, terminal);
      }
      Consumer<InputException> strict =
          warning -> {
            throw warning;
          };
      input
          .messages(services.format(), new TableListener(terminal::note, strict, DamagePolicy.STOP))
          .forEach(message -> {});
      terminal.println(
          input.name() + ": ok; " + (input.isTable() ? "a table" : "a recording to import"));
      return true;
    }
  }

  private static boolean verifyDirectory(Path path, Services services, Terminal terminal)
      throws IOException {
    List<InputException> missing = new ArrayList<>();
    try (DataDirectory directory =
        services.journals().read(path, DamagePolicy.skip(missing::add))) {
      missing.forEach(problem -> terminal.error(String.valueOf(problem.getMessage())));
      boolean sound = missing.isEmpty();
      for (DataDirectory.File file : directory.files()) {
        sound &= verify(file.bytes(), file.finished(), terminal);
      }
      terminal.println(
          path
              + ": "
              + (sound ? "ok" : "damaged")
              + "; "
              + Units.count(directory.files().size(), "segment"));
      return sound;
    }
  }

  private static boolean verify(ByteSource bytes, boolean finished, Terminal terminal)
      throws IOException {
    AtomicInteger reported = new AtomicInteger();
    RrdVerifier.Summary found =
        RrdVerifier.verify(
            bytes,
            finished,
            problem -> {
              if (reported.getAndIncrement() < MAX_REPORTED) {
                terminal.error(String.valueOf(problem.getMessage()));
              }
            });
    terminal.println(
        "%s: %s; %s in %s%s"
            .formatted(
                bytes.name(),
                found.problems() == 0 ? "ok" : Units.count(found.problems(), "problem"),
                Units.count(found.rows(), "row"),
                Units.count(found.chunks(), "chunk"),
                !finished
                    ? "; the hub has not finished this segment yet"
                    : found.footers() == 0 && found.problems() == 0
                        ? "; no footer, which `millrace optimize` adds"
                        : ""));
    return found.problems() == 0;
  }
}
