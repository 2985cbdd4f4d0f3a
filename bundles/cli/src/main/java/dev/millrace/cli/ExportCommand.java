package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.output.OutputFile;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubException;
import dev.millrace.rrd.RrdWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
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
    description = "Save what a hub has, on disk too, as one file with each row once.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace export " + HubClients.DEFAULT_URL + " -o all.rrd",
      "  millrace export -o incident.rrd --recording run-17 --index log_time \\",
      "      --from 2025-06-01T12:00:00 --to 2025-06-01T12:00:30"
    })
final class ExportCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "URL", description = "Default: ${DEFAULT-VALUE}.")
  String url = HubClients.DEFAULT_URL;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT.rrd",
      description = "The file to replace in one step; - for standard output.")
  Path output = Path.of("");

  @Mixin SelectionOptions cut = new SelectionOptions();
  @Mixin HubAccess access = new HubAccess();

  @Spec @Nullable CommandSpec spec;

  private int exitCode;

  @Override
  public int run(Services services, Terminal terminal) throws IOException {
    OutputNames.requireRecording(
        output, message -> new ParameterException(requireNonNull(spec).commandLine(), message));
    try (HubClient hub = access.connect(url, services)) {
      if (Inputs.isStandardOutput(output)) {
        if (terminal.outIsScreen()) {
          throw new HubException("-o - needs standard output redirected", true);
        }
        write(hub, terminal.bytes(), terminal);
        return exitCode;
      }
      try (OutputFile file = new OutputFile(output)) {
        terminal.status("Writing " + output);
        RrdWriter writer = file.write(out -> write(hub, out, terminal));
        terminal.status("");
        terminal.println(OptimizeCommand.wrote(writer, output));
      }
    }
    return exitCode;
  }

  private RrdWriter write(HubClient hub, OutputStream out, Terminal terminal) throws IOException {
    RrdWriter writer = new RrdWriter(out);
    try {
      HubClient.Export export = hub.export(cut.selection(), writer::writeUnchecked);
      export.notes().forEach(terminal::warn);
      exitCode = export.damagedMessages() > 0 ? MainCommand.BAD_DATA : 0;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new HubException("interrupted", false);
    }
    writer.finish();
    return writer;
  }
}
