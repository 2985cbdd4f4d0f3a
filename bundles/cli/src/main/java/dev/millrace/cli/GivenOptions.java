package dev.millrace.cli;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** The options that a user typed, so that a command can refuse those that it would ignore. */
record GivenOptions(CommandSpec command) {
  /** Their long names, in the order in which they were typed. */
  List<String> names() {
    return command.commandLine().getParseResult().matchedOptions().stream()
        .flatMap(GivenOptions::namesOf)
        .distinct()
        .toList();
  }

  /**
   * Each key of --import-option counts as an option of its own, so that a key which no input uses
   * is refused.
   */
  private static Stream<String> namesOf(OptionSpec option) {
    return option.longestName().equals(ImportOptions.GENERAL)
        ? option.originalStringValues().stream().map(ImportOptions::nameOf)
        : Stream.of(option.longestName());
  }

  /**
   * The given ones among these options, with their values, as text that does not depend on the
   * order in which they were typed.
   */
  String text(Collection<String> options) {
    return command.commandLine().getParseResult().matchedOptions().stream()
        .filter(option -> options.contains(option.longestName()))
        .map(option -> option.longestName() + option.originalStringValues())
        .distinct()
        .sorted()
        .collect(Collectors.joining(" "));
  }

  /**
   * Fails if any of these options was given.
   *
   * @param reason what follows "has no effect" in the message
   */
  void refuse(Collection<String> options, String reason) {
    List<String> ignored = names().stream().filter(options::contains).toList();
    if (!ignored.isEmpty()) {
      throw new ParameterException(
          command.commandLine(),
          String.join(" and ", ignored)
              + (ignored.size() == 1 ? " has" : " have")
              + " no effect "
              + reason);
    }
  }
}
