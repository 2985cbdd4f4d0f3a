package dev.millrace.cli;

import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Prints the manual's reference of commands, from the descriptions that {@code --help} shows. A
 * test keeps docs/reference.md equal to it.
 */
public final class Reference {
  private Reference() {}

  public static void main(String[] arguments) {
    StringBuilder page =
        new StringBuilder(
            """
        # Reference of commands

        This page is generated from the commands' own `--help`. [Commands](commands.md) explains how they treat files, times and bad input.
        """);
    MainCommand.parser(new String[] {"all of them"}).getSubcommands().values().stream()
        .distinct()
        .forEach(command -> describe(command.getCommandSpec(), page));
    System.out.print(page);
  }

  private static void describe(CommandSpec command, StringBuilder page) {
    page.append("\n## ")
        .append(command.name())
        .append("\n\n")
        .append(text(command.usageMessage().description()))
        .append("\n\n```sh\n");
    Stream.of(command.usageMessage().footer())
        .flatMap(line -> line.replace("%n", "\n").replace("%%", "%").lines())
        .filter(line -> line.startsWith("  "))
        .forEach(line -> page.append(line.substring(2)).append('\n'));
    page.append("```\n\n| Argument | Meaning |\n|---|---|\n");
    command
        .positionalParameters()
        .forEach(parameter -> row(parameter.paramLabel(), parameter, page));
    for (OptionSpec option : command.options()) {
      if (!option.hidden() && !option.usageHelp()) {
        row(
            String.join(", ", option.names())
                + (option.arity().max() == 0 ? "" : " " + option.paramLabel()),
            option,
            page);
      }
    }
  }

  private static void row(String form, ArgSpec argument, StringBuilder page) {
    page.append("| `")
        .append(form.replace("|", "\\|"))
        .append("` | ")
        .append(text(argument.description()))
        .append(" |\n");
  }

  /** Markdown would take some characters outside backquotes for its own. */
  private static String text(String[] lines) {
    String[] parts =
        String.join(" ", lines).replace("%%", "%").replaceAll("(%n|\\s)+", " ").split("`", -1);
    for (int i = 0; i < parts.length; i += 2) {
      parts[i] = parts[i].replaceAll("[\\\\*<]", "\\\\$0");
    }
    return String.join("`", parts).replace("|", "\\|");
  }
}
