package dev.millrace.cli;

import java.util.Collection;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** The options that a user typed, so that a command can refuse those that it would ignore. */
record GivenOptions(CommandSpec command) {
  /** Their long names, in the order in which they were typed. */
  List<String> names() {
    return command.commandLine().getParseResult().matchedOptions().stream()
        .map(OptionSpec::longestName)
        .distinct()
        .toList();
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
