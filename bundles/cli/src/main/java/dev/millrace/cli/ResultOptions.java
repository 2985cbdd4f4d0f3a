package dev.millrace.cli;

import dev.millrace.api.table.QueryResult;
import dev.millrace.cells.Csv;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a table of results goes, and in which format. */
final class ResultOptions {
  @Option(
      names = "--format",
      paramLabel = "table|csv|jsonl|arrow|parquet",
      description =
          "The format of the result. `table` is for reading on a screen, and cuts values"
              + " off at 60 characters. Default: the format that the extension of --output names,"
              + " or else table.")
  @Nullable ResultFormat format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description =
          "Write the result to this file. An existing file is replaced only once the new"
              + " one is complete. Default: standard output.")
  @Nullable Path output;

  @Option(
      names = "--no-formula-guard",
      description =
          "In CSV, write text exactly as it is. By default, text that begins with a"
              + " character such as = or + gets an apostrophe before it, so that a spreadsheet"
              + " does not run it as a formula.")
  boolean noFormulaGuard;

  private ResultFormat format() {
    return format != null ? format : ResultFormat.ofFile(String.valueOf(output));
  }

  /**
   * Checks the options, and opens the file before any work is done. Null stands for standard
   * output.
   */
  @Nullable OutputFile open(List<Path> inputs, Loader loader, Services services, Terminal terminal)
      throws IOException {
    Path target = output == null || OutputPaths.isStandardOutput(output) ? null : output;
    if (target == null && format().isBinary() && terminal.outIsScreen()) {
      throw loader.misuse("this format is binary, so give -o FILE, or redirect standard output");
    }
    if (target != null) {
      OutputPaths.requireApartFromFolders(inputs, target, services.plugins(), loader::misuse);
    }
    if (target != null && format == null && format() == ResultFormat.TABLE) {
      OutputPaths.require(
          target,
          Set.of(),
          "this command does not write that format; name it .csv, .jsonl, .arrow or .parquet, or give --format. `millrace optimize` and `millrace export` write recordings",
          loader::misuse);
    }
    if (format() != ResultFormat.CSV) {
      loader.given().refuse(List.of("--no-formula-guard"), "unless the format is csv");
    }
    return target == null ? null : new OutputFile(target);
  }

  void write(QueryResult rows, @Nullable OutputFile file, Services services, Terminal terminal)
      throws IOException {
    List<String> early = rows.notes();
    early.forEach(terminal::warn);
    Csv csv = new Csv(!noFormulaGuard, file == null && terminal.outIsScreen());
    terminal.text().flush();
    long count =
        file == null
            ? format().write(rows, terminal.bytes(), csv, services)
            : file.write(out -> format().write(rows, out, csv, services));
    rows.notes().stream().skip(early.size()).forEach(terminal::note);
    if (file != null) {
      terminal.tell("Wrote " + Units.count(count, "row") + " to " + output + ".");
    }
  }
}
