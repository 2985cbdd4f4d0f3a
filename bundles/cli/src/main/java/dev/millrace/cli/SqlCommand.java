package dev.millrace.cli;

import dev.millrace.api.table.QueryResult;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.hub.Runs;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.hub.Sql;
import dev.millrace.internal.inputs.FooterFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description =
        "Run a statement in DuckDB's SQL across many recordings. Each entity is a table,"
            + " and the table `recordings` lists the recordings.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace sql runs/ 'SHOW TABLES'",
      "  millrace sql runs/ 'DESCRIBE \"/motor/temp\"'",
      "  millrace sql " + HubClients.DEFAULT_URL + " --since 7d \\",
      "      'SELECT recording_id, max(scalars) FROM \"/motor/temp\" GROUP BY ALL'"
    })
final class SqlCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "[SOURCE...] STATEMENT",
      hideParamSyntax = true,
      description = StoredRuns.DESCRIPTION + " The last argument is the SQL statement.")
  List<String> words = List.of();

  @Mixin ChoiceOptions recordings = new ChoiceOptions();

  @Option(
      names = "--index",
      paramLabel = "TIMELINE",
      description =
          "Read only the rows that have a time on this timeline. --from, --to and --around"
              + " are times on it. Default: all rows are read.")
  @Nullable String index;

  @Mixin SpanOptions span = new SpanOptions();
  @Mixin ResultOptions result = new ResultOptions();
  @Mixin MemoryOption memory = new MemoryOption();
  @Mixin Loader loader = new Loader();
  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    String statement = words.get(words.size() - 1);
    List<String> sources = words.subList(0, words.size() - 1);
    if (statement.isBlank()
        || HubAccess.isUrl(statement)
        || (statement.length() < 200 && new File(statement).exists())) {
      throw loader.misuse("the last argument must be the statement, such as 'SHOW TABLES'");
    } else if (index == null && !span.span().equals(Span.ALL)) {
      throw loader.misuse("a range needs --index, to say which timeline its times are on");
    }
    String url = StoredRuns.url(sources);
    List<Path> files = url == null ? StoredRuns.paths(sources) : List.of();
    index = loader.tables.timeLike(index, false, files);
    if (url == null) {
      access.refuseWithoutHub();
      loader.expect(files);
    } else {
      loader.refuseForHub();
    }
    long bytes = memory.bytes(loader) / (url == null ? 2 : 1);
    try (OutputFile file = result.open(files, loader, services, terminal)) {
      Sql sql = services.sql();
      try (Runs runs =
              url != null
                  ? access.connect(url, services)
                  : new Sources(
                          files,
                          loader,
                          new FooterFiles.Bounded(bytes, "", entity -> true),
                          true,
                          services,
                          terminal)
                      .asRuns(services);
          QueryResult rows =
              sql.run(
                  statement,
                  runs,
                  QueryRequest.of(recordings.choice(), index, List.of(), span.span()),
                  bytes)) {
        result.write(rows, file, services, terminal);
      }
    }
    return 0;
  }
}
