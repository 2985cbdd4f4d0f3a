package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.inputs.LocalRuns;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.rrd.RrdWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "export",
    description =
        "Save the recordings of a hub, a data directory or a folder as one .rrd file,"
            + " whole or cut to some entities and times.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace export " + HubClients.DEFAULT_URL + " -o all.rrd",
      "  millrace export -o incident.rrd --recording run-17 --index log_time \\",
      "      --from 2025-06-01T12:00:00 --to 2025-06-01T12:00:30"
    })
final class ExportCommand implements Subcommand {
  @Parameters(paramLabel = "SOURCE", description = StoredRuns.DESCRIPTION)
  List<String> sources = List.of();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT.rrd",
      description =
          "Required. The file to write, or - for standard output. An existing file is replaced only"
              + " once the new one is complete.")
  Path output = Path.of("");

  @Mixin SelectionOptions cut = new SelectionOptions();
  @Mixin HubAccess access = new HubAccess();

  @Spec @Nullable CommandSpec spec;

  private int exitCode;

  @Override
  public int run(Services services, Terminal terminal) throws IOException {
    Function<String, ParameterException> misuse =
        message -> new ParameterException(requireNonNull(spec).commandLine(), message);
    OutputPaths.requireRecording(output, misuse);
    String url = StoredRuns.url(sources);
    if (url != null) {
      try (HubClient hub = access.connect(url, services)) {
        save(writer -> download(hub, writer, terminal), terminal);
      }
      return exitCode;
    }
    access.refuseWithoutHub();
    OutputPaths.requireApartFromFolders(
        StoredRuns.paths(sources), output, services.plugins(), misuse);
    try (StoredRuns stored =
        new StoredRuns(StoredRuns.paths(sources), DamagePolicy.STOP, services, terminal)) {
      save(writer -> copy(stored.recordings, writer, terminal), terminal);
      cut.selection()
          .noteOnTables(LocalRuns.keptIn(stored.directories).keySet())
          .ifPresent(terminal::warn);
    }
    return 0;
  }

  private void save(Consumer<RrdWriter> content, Terminal terminal) throws IOException {
    OutputFile.Content<RrdWriter> whole =
        out -> {
          RrdWriter writer = new RrdWriter(out);
          content.accept(writer);
          writer.finish();
          return writer;
        };
    if (OutputPaths.isStandardOutput(output)) {
      if (terminal.outIsScreen()) {
        throw new HubException(
            "-o - writes binary data, so redirect standard output to a file or a pipe", true);
      }
      whole.writeTo(terminal.bytes());
      return;
    }
    try (OutputFile file = new OutputFile(output)) {
      terminal.status("Writing " + output);
      RrdWriter writer = file.write(whole);
      terminal.status("");
      terminal.println(OptimizeCommand.wrote(writer, output));
    }
  }

  private void copy(Recordings recordings, RrdWriter writer, Terminal terminal) {
    Excerpt excerpt = new Excerpt(cut.selection(), ChunkLimits.DEFAULT);
    for (StoreId id : excerpt.choose(recordings)) {
      try (Reading recording = recordings.open(id)) {
        if (recording != null) {
          excerpt.copy(recording, writer::writeUnchecked);
        }
      }
    }
    excerpt.finish().forEach(terminal::warn);
  }

  private void download(HubClient hub, RrdWriter writer, Terminal terminal) {
    try {
      HubClient.Export export = hub.export(cut.selection(), writer::writeUnchecked);
      export.notes().forEach(terminal::warn);
      exitCode = export.damagedMessages() > 0 ? MainCommand.BAD_DATA : 0;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new HubException("interrupted", false);
    }
  }
}
