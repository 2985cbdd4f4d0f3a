package dev.millrace.cli;

import dev.millrace.api.store.InputException;
import dev.millrace.api.table.QueryResult;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Runs;
import dev.millrace.internal.inputs.FooterFiles;
import dev.millrace.internal.inputs.InputPaths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    description =
        "Run Rerun's dataframe query on files or on a hub. The result has a row for each"
            + " time and a column for each component.",
    sortOptions = false,
    footer = {
      "%nHow to write a time depends on the timeline. A sequence timeline takes a whole number. A"
          + " duration timeline takes seconds, or a number with a unit, such as 1.5s, 250ms or 1m30s."
          + " A timestamp timeline takes an ISO date, which is in UTC unless it has an offset, or"
          + " the time since 1970.",
      "%nExamples:",
      "  millrace query drive.rrd --index frame --contents '/arm/**' --to 120",
      "  millrace query runs/ --property robot.name=r2 --index log_time --select log_time,/camera,/joints --not-null /camera --fill-latest-at --flat -o train.parquet",
      "  millrace query drive.rrd --index sim_time --at 1.5s,3s --fill-latest-at",
      "  millrace query drive.rrd --index log_time --from 2025-06-01T12:00 -o out.csv",
      "  millrace query " + HubClients.DEFAULT_URL + " --index frame --flat -o out.parquet"
    })
final class QueryCommand implements Subcommand {

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE|URL",
      description = Inputs.DESCRIPTION + " Give a hub's URL instead to query that hub.")
  List<Path> files = List.of();

  @Mixin QueryOptions query = new QueryOptions();

  @Mixin ChoiceOptions recordings = new ChoiceOptions();

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description =
          "Print a whole table instead of querying a recording. NAME is a table that a hub"
              + " keeps, a running subscriber, or `catalog`, which lists all recordings and"
              + " tables. The options that describe a query cannot be used with it.")
  @Nullable String table;

  @Option(
      names = "--with",
      paramLabel = "KEY=VALUE",
      description =
          "An option for the subscriber's table that --table names, such as buckets=50."
              + " Repeat --with to give several.")
  List<String> with = new ArrayList<>();

  @Mixin ResultOptions result = new ResultOptions();

  @Mixin MemoryOption memory = new MemoryOption();
  @Mixin Loader loader = new Loader();

  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    String url = Inputs.url(files);
    query.index =
        loader.tables.timeLike(query.index, query.onlyStatic, url == null ? files : List.of());
    if (url == null) {
      access.refuseWithoutHub();
      loader.expect(files);
    } else {
      loader.refuseForHub();
    }

    if (table != null
        && !query
            .request(recordings.choice())
            .equals(new QueryOptions().request(RecordingChoice.ALL))) {
      throw loader.misuse(
          "--table prints a whole table, so it takes no options of a query, such as --index, --select or --recording");
    }
    loader.given().refuse(table == null ? List.of("--with") : List.of(), "without --table");
    boolean hasFolder =
        url == null && !InputPaths.withFoldersOpened(files, services.plugins()).equals(files);
    // Whoever names a folder of runs means all of them.
    RecordingChoice choice =
        recordings.choice(hasFolder && recordings.names.isEmpty() ? List.of("*") : List.of());
    try (OutputFile file = result.open(files, loader, services, terminal);
        Runs runs =
            url != null ? access.connect(url, services) : open(hasFolder, services, terminal);
        QueryResult rows =
            table != null
                ? runs.table(table, ShellCommands.tableOptions(with))
                : runs.query(query.request(choice))) {
      result.write(rows, file, services, terminal);
    }
    return 0;
  }

  private Runs open(boolean byIndexes, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    EntityFilter contents = EntityFilter.parse(query.contents);
    Sources sources =
        new Sources(
            files,
            loader,
            new FooterFiles.Bounded(
                memory.bytes(loader),
                Objects.requireNonNullElse(query.index, ""),
                contents::matches),
            byIndexes,
            services,
            terminal);
    if (table == null && sources.ids().isEmpty()) {
      sources.close();
      throw new InputException(files.get(0).toString(), "this input contains no recording");
    }
    return sources.asRuns(services);
  }
}
