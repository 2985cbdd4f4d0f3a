package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.cli.output.Csv;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.ResultWriter;
import dev.millrace.cli.output.Terminal;
import dev.millrace.cli.output.Units;
import dev.millrace.query.DataframeCursor;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "query",
    description = "Run Rerun's dataframe query: a row per time, a column per component.",
    sortOptions = false,
    footer = {
      "%nA time is a whole number on a sequence, seconds or 1.5s, 250ms, 1m30s on a duration, and"
          + " an ISO date (UTC unless it has an offset) or time since 1970 on a timestamp.",
      "%nExamples:",
      "  millrace query drive.rrd --index frame --contents '/arm/**' --to 120",
      "  millrace query drive.rrd --index sim_time --at 1.5s,3s --fill-latest-at",
      "  millrace query drive.rrd --index log_time --from 2025-06-01T12:00 -o out.csv"
    })
final class QueryCommand implements Subcommand {
  enum Format {
    TABLE,
    CSV,
    JSONL
  }

  @Mixin Inputs inputs = new Inputs();
  @Mixin QueryOptions query = new QueryOptions();

  @Option(
      names = "--recording",
      paramLabel = "ID",
      description = "Which recording, if there are several: its id, or APPLICATION/ID.")
  @Nullable String recording;

  @Option(
      names = "--format",
      paramLabel = "table|csv|jsonl",
      description = "Default: by the extension of -o, or else table, which cuts long values short.")
  @Nullable Format format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write here instead of to standard output.")
  @Nullable Path output;

  @Option(
      names = "--no-formula-guard",
      description =
          "In CSV, put no apostrophe before text that a spreadsheet would take for a formula.")
  boolean noFormulaGuard;

  @Mixin Loader loader = new Loader();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    query.index = loader.tables.timeLike(query.index, query.onlyStatic);
    Path target = output;
    if (target == null || Inputs.isStandardOutput(target)) {
      try (Sources sources = new Sources(inputs.files, loader, services, terminal)) {
        write(start(sources, terminal), terminal.text(), terminal.outIsScreen());
      }
      return 0;
    }
    for (Path input : inputs.files) {
      if (Files.isRegularFile(input) && Files.exists(target) && Files.isSameFile(input, target)) {
        throw loader.misuse("the result would replace its own input, " + input);
      }
    }
    try (OutputFile file = new OutputFile(target);
        Sources sources = new Sources(inputs.files, loader, services, terminal)) {
      DataframeCursor rows = start(sources, terminal);
      long count =
          file.write(
              out -> write(rows, new BufferedWriter(new OutputStreamWriter(out, UTF_8)), false));
      terminal.tell("Wrote " + Units.count(count, "row") + " to " + target + ".");
    }
    return 0;
  }

  private DataframeCursor start(Sources sources, Terminal terminal) {
    List<StoreId> ids = sources.ids();
    if (ids.isEmpty()) {

      throw new InputException(inputs.files.get(0).toString(), "there is no recording in it");
    }
    ChunkSource store =
        sources
            .stores(List.of(StoreChoice.pick(ids, recording, loader::misuse)), (id, entity) -> true)
            .get(0);
    return query.build(store, loader::misuse, terminal).run(store);
  }

  private long write(DataframeCursor rows, Writer out, boolean toScreen) throws IOException {
    ResultWriter result = new ResultWriter(rows, out);
    long count =
        switch (format != null
            ? format
            : formatOf(String.valueOf(output).toLowerCase(Locale.ROOT))) {
          case TABLE -> result.table();
          case CSV -> result.csv(new Csv(!noFormulaGuard, toScreen));
          case JSONL -> result.jsonLines();
        };
    out.flush();
    return count;
  }

  private static Format formatOf(String file) {
    return file.endsWith(".csv")
        ? Format.CSV
        : file.endsWith(".jsonl") || file.endsWith(".ndjson") ? Format.JSONL : Format.TABLE;
  }
}
