package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.InputException;
import dev.millrace.cli.output.Terminal;
import dev.millrace.cli.scaffold.PluginKind;
import dev.millrace.cli.scaffold.PluginName;
import dev.millrace.cli.scaffold.ProjectTemplate;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "new",
    description = "Create a Maven project with a small working plug-in and its tests.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace plugins new row-count --kind subscriber",
      "  millrace plugins new my-format --kind converter"
    })
final class NewPluginCommand {
  @Parameters(
      paramLabel = "NAME",
      description =
          "The name of the plug-in and of its new directory, such as row-count. It may have"
              + " lower-case letters, digits and hyphens.")
  String name = "";

  @Option(
      names = "--kind",
      required = true,
      paramLabel = "subscriber|strategy|converter|importer",
      description =
          "Required. The kind of plug-in. A subscriber is told of every change to the rows in memory,"
              + " a strategy decides which threads do the ingestion, a converter reads a table"
              + " format, and an importer reads a format of whole recordings.")
  @Nullable PluginKind kind;

  @Spec @Nullable CommandSpec spec;

  int run(Terminal terminal) throws IOException {
    CommandLine command = requireNonNull(spec).commandLine();
    if (command.isUsageHelpRequested()) {
      terminal.text().write(command.getUsageMessage(CommandLine.Help.Ansi.OFF));
      return 0;
    }
    if (!command.getParent().getParseResult().matchedArgs().isEmpty()) {
      throw new ParameterException(command, "'new' must come directly after 'plugins'");
    }
    PluginName checked;
    try {
      checked = new PluginName(name);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command, String.valueOf(e.getMessage()), e);
    }
    Path home = Path.of(System.getProperty("millrace.home", ""));
    try {
      ProjectTemplate.read(home, requireNonNull(kind)).write(checked, Path.of(name));
    } catch (FileAlreadyExistsException e) {
      throw new ParameterException(
          command, "'" + name + "' exists already; choose another name, or remove it", e);
    } catch (IOException e) {
      throw new InputException(name, "cannot write the project: " + InputException.describe(e));
    }
    terminal.println("Wrote the " + kind + " " + name + ". To build, test and list it:");
    terminal.println("  cd " + name);
    terminal.println("  ./mvnw package");
    terminal.println("  millrace plugins --plugins target/plugins");
    return 0;
  }
}
