package dev.millrace.cli;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.cells.CellText;
import dev.millrace.cells.TextTable;
import dev.millrace.chunk.Cell;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.inputs.Input;
import dev.millrace.internal.inputs.InputPaths;
import dev.millrace.internal.journal.DataDirectory;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "print",
    description = "List the messages of a recording, in the order in which the file has them.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace print drive.rrd | head",
      "  millrace print -v drive.rrd --contents /arm"
    })
final class PrintCommand implements Subcommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = Inputs.DESCRIPTION_WITHOUT_FOLDERS)
  List<Path> files = List.of();

  @Option(
      names = {"-v", "--verbose"},
      description = "Also show the types and the rows of each chunk.")
  boolean verbose;

  @Option(
      names = "--contents",
      paramLabel = "FILTER",
      description =
          "List only the chunks of the entities that this filter matches, such as"
              + " '/arm/**'. The filter is written as for `millrace query`. Default: all chunks.")
  @Nullable String contents;

  @Mixin TableOptions.Timing timing = new TableOptions.Timing();
  @Mixin TableOptions tables = new TableOptions();
  @Mixin PluginOption plugins = new PluginOption();
  @Mixin DamageOption damage = new DamageOption();

  private @Nullable EntityFilter filter;
  private @Nullable StoreId current;
  private boolean matchedAny;

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    tables.time(timing);
    tables.expect(files);
    plugins.startIfGiven(services);
    filter = contents == null ? null : EntityFilter.parse(contents);
    DamagePolicy policy = damage.policy(terminal);
    MessageBatch.Sink sink =
        policy.sink(
            message -> {
              try {
                print(message, terminal);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    for (Path file : files) {
      if (InputPaths.isDataDirectory(file)) {
        try (DataDirectory directory = services.journals().read(file, policy)) {
          directory.messages().drainTo(sink);
        }
        continue;
      }
      try (Input input = Inputs.read(file, tables, services, terminal)) {
        input.messages(services.format(), Inputs.listener(terminal, policy)).drainTo(sink);
      }
    }

    if (filter != null && !matchedAny) {
      terminal.warn(
          "--contents matches no entity; write PATH/** to include the entities below PATH");
    }
    damage.reportLoss(terminal);
    return 0;
  }

  private void print(Message message, Terminal terminal) throws IOException {
    if (!message.store().equals(current)) {
      current = message.store();
      terminal.println(current.kind() + " " + current);
    }
    if (message instanceof Message.SetStoreInfo info) {
      terminal.println("  store info: from " + info.source());
    } else if (message instanceof Message.ActivateBlueprint command) {
      terminal.println(
          "  activation: make active "
              + command.makeActive()
              + ", make default "
              + command.makeDefault());
    } else if (message instanceof Message.AddChunk add
        && (filter == null || filter.matches(add.chunk().entity()))) {
      matchedAny = true;
      terminal.println("  " + describe(add.chunk()));
      if (verbose) {
        printRows(add.chunk(), terminal);
      }
    }
  }

  private static String describe(Chunk chunk) {
    ChunkSchema schema = chunk.schema();
    String timelines =
        schema.timelines().stream().map(Timeline::name).collect(Collectors.joining(", "));
    return "%s %s: %s, %s, %s: %s"
        .formatted(
            chunk.id(),
            chunk.entity().readable(),
            Units.count(chunk.rowCount(), "row"),
            Units.bytes(chunk.bytes()),
            chunk.isStatic() ? "static" : "on " + timelines,
            schema.components().stream()
                .map(ComponentSpec::name)
                .collect(Collectors.joining(", ")));
  }

  private static void printRows(Chunk chunk, Terminal terminal) throws IOException {
    List<Timeline> timelines = chunk.schema().timelines();
    List<ComponentSpec> components = chunk.schema().components();
    List<String> headers = new ArrayList<>(List.of("row id"));
    timelines.forEach(timeline -> headers.add(timeline.name()));
    for (ComponentSpec component : components) {
      headers.add(component.name());
      terminal.println("    " + component.name() + ": " + component.type().element());
    }
    terminal.println("");
    TextTable table = new TextTable(terminal.text(), headers, TextTable.MAX_WIDTH);
    CellText cells = new CellText(TextTable.MAX_WIDTH);
    for (int row = 0; row < chunk.rowCount(); row++) {
      List<String> values = new ArrayList<>(List.of(chunk.rowId(row).toString()));
      for (int i = 0; i < timelines.size(); i++) {
        values.add(TimeText.format(timelines.get(i).type(), chunk.times(i).at(row)));
      }
      for (int i = 0; i < components.size(); i++) {
        Cell cell = chunk.cell(i, row);
        values.add(cell == null ? "" : cells.of(cell));
      }
      table.row(values);
    }
    table.finish();
    terminal.println("");
  }
}
