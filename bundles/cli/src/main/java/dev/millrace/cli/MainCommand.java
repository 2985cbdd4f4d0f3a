package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.api.subscribe.SubscriberException;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.cli.output.JsonReport;
import dev.millrace.cli.output.Terminal;
import dev.millrace.dataframe.ConversionException;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.HubException;
import dev.millrace.query.QueryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Picks the command, and turns what goes wrong into a message and an exit code. */
@Command(
    name = "millrace",
    description = "A data hub for Rerun recordings.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "%nExamples:",
      "  millrace demo",
      "  millrace serve --demo",
      "  millrace ingest drive.rrd",
      "  millrace query drive.rrd --index frame --contents '/arm/**'",
      "  millrace optimize --help",
      "%nCommands that contact a hub send the token in the environment variable "
          + Access.VARIABLE
          + ", if it is set.",
      "%nThe exit code is 0 on success, 1 if the data is bad or a file or hub cannot be reached,"
          + " and 2 if the arguments are wrong."
    })
final class MainCommand {
  static final int BAD_DATA = 1;
  static final int BAD_USAGE = 2;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private static Map<String, Subcommand> commands() {
    Map<String, Subcommand> commands = new LinkedHashMap<>();
    commands.put("demo", new DemoCommand());
    commands.put("ingest", new IngestCommand());
    commands.put("query", new QueryCommand());
    commands.put("sql", new SqlCommand());
    commands.put("optimize", new OptimizeCommand());
    commands.put("convert", new ConvertCommand());
    commands.put("print", new PrintCommand());
    commands.put("stats", new StatsCommand());
    commands.put("verify", new VerifyCommand());
    commands.put("serve", new ServeCommand());
    commands.put("send", new SendCommand());
    commands.put("list", new ListCommand());
    commands.put("open", new OpenCommand());
    commands.put("tag", new TagCommand());
    commands.put("export", new ExportCommand());
    commands.put("drop", new DropCommand());
    commands.put("backup", new BackupCommand());
    commands.put("token", new TokenCommand());
    commands.put("strategy", new StrategyCommand());
    commands.put("plugins", new PluginsCommand());
    commands.put("bench", new BenchCommand());
    return commands;
  }

  /** A parser that knows only as much as these arguments need, since that starts faster. */
  static CommandLine parser(String[] arguments) {
    Map<String, Subcommand> commands = commands();
    // Picocli takes a while to inspect a command's options, and a list of the commands does not
    // need them.
    boolean listing =
        arguments.length == 0
            || (arguments.length == 1
                && Set.of("-h", "--help", "-V", "--version").contains(arguments[0]));
    if (arguments.length > 0 && commands.containsKey(arguments[0])) {
      commands.keySet().retainAll(Set.of(arguments[0]));
    }
    return parser(commands.values(), listing);
  }

  /** A parser that knows every command with all its options. */
  static CommandLine parserOfAll() {
    return parser(commands().values(), false);
  }

  private static CommandLine parser(Collection<Subcommand> commands, boolean listing) {
    CommandLine line = new CommandLine(new MainCommand());
    for (Subcommand command : commands) {
      line.addSubcommand(listing ? outline(command) : command);
    }
    // A synopsis that lists every option would take up to twenty lines.
    line.getSubcommands()
        .values()
        .forEach(command -> command.getCommandSpec().usageMessage().abbreviateSynopsis(true));
    return line.setUsageHelpWidth(100)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }

  private static CommandSpec outline(Subcommand command) {
    Command about = command.getClass().getAnnotation(Command.class);
    CommandSpec spec = CommandSpec.create().name(about.name()).aliases(about.aliases());
    spec.usageMessage().description(about.description());
    return spec;
  }

  static int run(String[] arguments, Services services, Terminal terminal) {
    int code = 0;
    try {
      code = dispatch(CliWarmUp.parser(arguments), arguments, services, terminal);
      terminal.text().flush();
      return code;
    } catch (ParameterException e) {
      return explainUsage(e, terminal);
    } catch (MillraceException
        | IOException
        | UncheckedIOException
        | InterruptedException
        | OutOfMemoryError e) {
      return Math.max(code, explain(e, services, terminal));
    }
  }

  private static int dispatch(
      CommandLine line, String[] arguments, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    CommandLine.ParseResult parsed = line.parseArgs(arguments);
    CommandLine.ParseResult chosen = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
    CommandLine command = chosen.commandSpec().commandLine();
    if (parsed.isVersionHelpRequested()) {
      terminal.println("millrace " + System.getProperty("millrace.version", "(unknown version)"));
    } else if (parsed.isUsageHelpRequested() || chosen.isUsageHelpRequested()) {
      terminal.text().write(command.getUsageMessage(CommandLine.Help.Ansi.OFF));
    } else if (chosen.commandSpec().userObject() instanceof Subcommand subcommand) {
      if (chosen.hasMatchedOption("--json")) {
        services.plugins().start(JsonReport.SET);
      }
      try {
        return subcommand.run(services, terminal);
      } catch (InputException e) {
        if (!e.isInRow() || chosen.commandSpec().findOption("--continue-on-error") == null) {
          throw e;
        }
        throw new MalformedDataException(e.getMessage() + "; --continue-on-error skips bad rows");
      }
    } else {
      terminal.errors().append(command.getUsageMessage(CommandLine.Help.Ansi.OFF)).flush();
      return BAD_USAGE;
    }
    return 0;
  }

  private static int explainUsage(ParameterException problem, Terminal terminal) {
    terminal.error(String.valueOf(problem.getMessage()));
    CommandLine.UnmatchedArgumentException.printSuggestions(problem, terminal.errors());
    terminal.tell(
        "Try '" + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return BAD_USAGE;
  }

  private static int explain(Throwable problem, Services services, Terminal terminal) {
    Throwable cause =
        problem instanceof UncheckedIOException unchecked
            ? requireNonNull(unchecked.getCause())
            : problem;
    if (cause instanceof IOException failure) {
      // The program that reads the result, such as `head`, has all that it wants.
      if ("Broken pipe".equals(failure.getMessage())) {
        return 0;
      }
      terminal.error("cannot write the result: " + InputException.describe(failure));
      return BAD_DATA;
    }
    try {
      terminal.text().flush();
    } catch (IOException e) {
      terminal.error("cannot write the result: " + InputException.describe(e));
    }
    if (cause instanceof OutOfMemoryError || cause instanceof StoreFullException) {
      String full = new StoreFullException(services.store().snapshot().bytes()).getMessage();
      terminal.error(
          full
              + "; to allow more, raise --memory-limit if the command has that option, or else set MILLRACE_JAVA_OPTS=-Xmx16g or similar");
    } else {
      terminal.error(
          cause instanceof InterruptedException
              ? "interrupted"
              : String.valueOf(cause.getMessage()));
    }
    boolean misuse =
        cause instanceof QueryException
            || cause instanceof ConversionException
            || (cause instanceof HubException wrong && wrong.isMisuse())
            || (cause instanceof SubscriberException refusal && refusal.isMisuse());
    return misuse ? BAD_USAGE : BAD_DATA;
  }
}
