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
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "query",
    description =
        "Run Rerun's dataframe query: a row per time, a column per component. It takes a hub's URL as well as files.",
    sortOptions = false,
    footer = {
      "%nA time is a whole number on a sequence, seconds or 1.5s, 250ms, 1m30s on a duration, and"
          + " an ISO date (UTC unless it has an offset) or time since 1970 on a timestamp.",
      "%nExamples:",
      "  millrace query drive.rrd --index frame --contents '/arm/**' --to 120",
      "  millrace query runs/ --property robot.name=r2 --index log_time --select log_time,/camera,/joints --not-null /camera --fill-latest-at --flat -o train.parquet",
      "  millrace query drive.rrd --index sim_time --at 1.5s,3s --fill-latest-at",
      "  millrace query drive.rrd --index log_time --from 2025-06-01T12:00 -o out.csv",
      "  millrace query " + HubClients.DEFAULT_URL + " --index frame --flat -o out.parquet"
    })
final class QueryCommand implements Subcommand {

  @Mixin Inputs inputs = new Inputs();
  @Mixin QueryOptions query = new QueryOptions();

  @Mixin ChoiceOptions recordings = new ChoiceOptions();

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Read a table instead: one that a hub keeps, a subscriber's, or catalog.")
  @Nullable String table;

  @Option(
      names = "--with",
      paramLabel = "KEY=VALUE",
      description = "An option of a subscriber's table. It may be repeated.")
  List<String> with = new ArrayList<>();

  @Mixin ResultOptions result = new ResultOptions();

  @Mixin MemoryOption memory = new MemoryOption();
  @Mixin Loader loader = new Loader();

  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    String url = inputs.url();
    query.index =
        loader.tables.timeLike(
            query.index, query.onlyStatic, url == null ? inputs.files : List.of());
    if (url == null) {
      access.refuseWithoutHub();
      loader.expect(inputs.files);
    } else {
      loader.refuseForHub();
    }

    if (table != null
        && !query
            .request(recordings.choice())
            .equals(new QueryOptions().request(RecordingChoice.ALL))) {
      throw loader.misuse("--table goes with no options of a query");
    }
    loader.given().refuse(table == null ? List.of("--with") : List.of(), "without --table");
    boolean hasFolder =
        url == null
            && !InputPaths.withFoldersOpened(inputs.files, services.plugins()).equals(inputs.files);
    // Whoever names a folder of runs means all of them.
    RecordingChoice choice =
        recordings.choice(hasFolder && recordings.names.isEmpty() ? List.of("*") : List.of());
    try (OutputFile file = result.open(inputs.files, loader, terminal);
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
            inputs.files,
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
      throw new InputException(inputs.files.get(0).toString(), "there is no recording in it");
    }
    return sources.asRuns(services);
  }
}
