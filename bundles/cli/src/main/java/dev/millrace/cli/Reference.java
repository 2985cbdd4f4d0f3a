package dev.millrace.cli;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Prints the manual's reference of commands, from the descriptions that {@code --help} shows. A
 * test keeps docs/reference.md equal to this output.
 */
public final class Reference {
  /**
   * Options that many commands share. The page describes them once, and each command links there.
   */
  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  private enum Group {
    CHOOSING(
        "Options that choose recordings",
        "A recording must match all of these options that you give.",
        ChoiceOptions.class),
    TABLES(
        "Options for tables and bags",
        "These options say how a table, an MCAP file or a ROS bag becomes a recording. A command refuses an option that none of its inputs uses.",
        TableOptions.class,
        ImportOptions.class),
    TIMELINES(
        "Options for a table's timelines",
        "These options say which columns of a table hold its times. `query`, `sql` and `optimize` use their own `--index` for that.",
        TableOptions.Timing.class),
    LOADING(
        "Options for loading",
        "These options say how files are loaded into memory, and in `serve` how all data is. They are refused when a command asks a hub instead of reading files.",
        Loader.class);

    final String title;
    final String introduction;
    private final List<Class<?>> mixins;

    Group(String title, String introduction, Class<?>... mixins) {
      this.title = title;
      this.introduction = introduction;
      this.mixins = List.of(mixins);
    }

    boolean has(OptionSpec option) {
      return option.userObject() instanceof Field field
          && mixins.contains(field.getDeclaringClass());
    }

    String link() {
      String words = title.toLowerCase(Locale.ROOT);
      return "[" + words + "](#" + words.replace("'", "").replace(' ', '-') + ")";
    }
  }

  private static final String TABLE_HEAD = "\n| Argument | Meaning |\n|---|---|\n";

  private final StringBuilder page = new StringBuilder();

  private Reference() {}

  public static void main(String[] arguments) {
    System.out.print(new Reference().write(MainCommand.parserOfAll().getCommandSpec()));
  }

  private String write(CommandSpec root) {
    page.append("# Reference of commands\n");
    paragraph(
        "This page is generated from the commands' own `--help`. [Commands](commands.md) explains how they treat files, times and bad input, and the [glossary](glossary.md) explains the terms. A switch is off unless you give it.");
    notes(root);
    List<CommandSpec> commands = below(root).toList();
    commands.forEach(this::command);
    for (Group group : Group.values()) {
      page.append("\n## ").append(group.title).append('\n');
      paragraph(group.introduction);
      page.append(TABLE_HEAD);
      commands.stream()
          .flatMap(command -> command.options().stream())
          .filter(group::has)
          .map(Reference::row)
          .distinct()
          .forEach(page::append);
    }
    return page.toString();
  }

  /** The subcommands at every depth. One that has an alias comes once. */
  private static Stream<CommandSpec> below(CommandSpec parent) {
    return parent.subcommands().values().stream()
        .distinct()
        .map(CommandLine::getCommandSpec)
        .flatMap(command -> Stream.concat(Stream.of(command), below(command)));
  }

  private void command(CommandSpec command) {
    page.append("\n## ")
        .append(command.qualifiedName().substring("millrace ".length()))
        .append('\n');
    paragraph(text(command.usageMessage().description()));
    notes(command);
    page.append("\n```sh\n");
    footer(command)
        .filter(line -> line.startsWith("  "))
        .forEach(line -> page.append(line.substring(2)).append('\n'));
    page.append("```\n").append(TABLE_HEAD);
    command
        .positionalParameters()
        .forEach(parameter -> page.append(row(parameter.paramLabel(), parameter)));
    command.options().stream()
        .filter(option -> !option.hidden() && !option.usageHelp())
        .filter(option -> Stream.of(Group.values()).noneMatch(group -> group.has(option)))
        .forEach(option -> page.append(row(option)));
    List<String> links =
        Stream.of(Group.values())
            .filter(group -> command.options().stream().anyMatch(group::has))
            .map(Group::link)
            .toList();
    if (!links.isEmpty()) {
      paragraph(
          "It also takes the "
              + String.join(", the ", links).replaceFirst("(.*), the ", "$1 and the ")
              + ".");
    }
  }

  /** Writes the sentences of a command's footer, which are the lines other than its examples. */
  private void notes(CommandSpec command) {
    footer(command)
        .filter(line -> line.endsWith(".") && !line.startsWith("  "))
        .forEach(line -> paragraph(text(line)));
  }

  private static Stream<String> footer(CommandSpec command) {
    return Stream.of(command.usageMessage().footer())
        .flatMap(line -> line.replace("%n", "\n").replace("%%", "%").lines());
  }

  private void paragraph(String text) {
    page.append('\n').append(text).append('\n');
  }

  private static String row(OptionSpec option) {
    return row(
        String.join(", ", option.names())
            + (option.arity().max() == 0 ? "" : " " + option.paramLabel()),
        option);
  }

  private static String row(String form, ArgSpec argument) {
    return "| `" + form.replace("|", "\\|") + "` | " + text(argument.description()) + " |\n";
  }

  /** Markdown would take some characters outside backquotes for its own. */
  private static String text(String... lines) {
    String[] parts =
        String.join(" ", lines).replace("%%", "%").replaceAll("(%n|\\s)+", " ").split("`", -1);
    for (int i = 0; i < parts.length; i += 2) {
      parts[i] = parts[i].replaceAll("[\\\\*<]", "\\\\$0");
    }
    return String.join("`", parts).replace("|", "\\|");
  }
}
