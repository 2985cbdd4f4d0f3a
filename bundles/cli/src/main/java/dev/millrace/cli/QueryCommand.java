package dev.millrace.cli;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.QueryResult;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.cli.output.Csv;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.inputs.FooterFiles;
import dev.millrace.internal.query.Requests;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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
      "  millrace query drive.rrd --index sim_time --at 1.5s,3s --fill-latest-at",
      "  millrace query drive.rrd --index log_time --from 2025-06-01T12:00 -o out.csv",
      "  millrace query " + HubClients.DEFAULT_URL + " --index frame --flat -o out.parquet"
    })
final class QueryCommand implements Subcommand {

  @Mixin Inputs inputs = new Inputs();
  @Mixin QueryOptions query = new QueryOptions();

  @Option(
      names = "--recording",
      paramLabel = "ID",
      description = "Which recording, if there are several: its id, or APPLICATION/ID.")
  @Nullable String recording;

  @Option(
      names = "--format",
      paramLabel = "table|csv|jsonl|arrow|parquet",
      description = "Default: by the extension of -o, or else table, which cuts long values short.")
  @Nullable ResultFormat format;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Read a hub's table instead: one that it keeps, a subscriber's, or catalog.")
  @Nullable String table;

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

  @Mixin MemoryOption memory = new MemoryOption();
  @Mixin Loader loader = new Loader();

  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    Path target = output == null || Inputs.isStandardOutput(output) ? null : output;
    if (target == null && format().isBinary() && terminal.outIsScreen()) {
      throw loader.misuse("this format needs -o FILE, or standard output redirected");
    }
    if (target != null) {
      Inputs.requireApart(inputs.files, target, loader::misuse);
    }
    if (target != null && format == null && format() == ResultFormat.TABLE) {
      OutputNames.require(
          target,
          Set.of(),
          "query does not write that format; name it .csv, .jsonl, .arrow or .parquet, or give --format. `millrace optimize` and `millrace export` write recordings",
          loader::misuse);
    }
    if (format() != ResultFormat.CSV) {
      loader.given().refuse(List.of("--no-formula-guard"), "unless the format is csv");
    }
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
        && (url == null || !query.request(recording).equals(new QueryOptions().request(null)))) {
      throw loader.misuse("--table goes with a hub's URL, and with no options of a query");
    }
    try (OutputFile file = target == null ? null : new OutputFile(target)) {
      if (url != null) {
        try (HubClient hub = access.connect(url, services);
            QueryResult rows =
                table != null ? hub.table(table) : hub.query(query.request(recording))) {
          write(rows, file, services, terminal);
        }
      } else {
        EntityFilter contents = EntityFilter.parse(query.contents);
        try (Sources sources =
            new Sources(
                inputs.files,
                loader,
                new FooterFiles.Bounded(
                    memory.bytes(loader),
                    Objects.requireNonNullElse(query.index, ""),
                    contents::matches),
                services,
                terminal)) {
          sources.forEach(
              List.of(pick(sources)),
              found ->
                  write(Requests.run(query.request(recording), found), file, services, terminal));
        }
      }
    }
    return 0;
  }

  private ResultFormat format() {
    return format != null ? format : ResultFormat.ofFile(String.valueOf(output));
  }

  private StoreId pick(Sources sources) {
    List<StoreId> ids = sources.ids();
    if (ids.isEmpty()) {
      throw new InputException(inputs.files.get(0).toString(), "there is no recording in it");
    }
    return Requests.pick(ids, recording);
  }

  private void write(
      QueryResult rows, @Nullable OutputFile file, Services services, Terminal terminal)
      throws IOException {
    List<String> early = rows.notes();
    early.forEach(terminal::warn);
    Csv csv = new Csv(!noFormulaGuard, file == null && terminal.outIsScreen());
    terminal.text().flush();
    long count =
        file == null
            ? format().write(rows, terminal.bytes(), csv, services)
            : file.write(out -> format().write(rows, out, csv, services));
    rows.notes().stream().skip(early.size()).forEach(note -> terminal.tell("note: " + note));
    if (file != null) {
      terminal.tell("Wrote " + Units.count(count, "row") + " to " + output + ".");
    }
  }
}
