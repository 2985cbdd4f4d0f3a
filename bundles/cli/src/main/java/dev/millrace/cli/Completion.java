package dev.millrace.cli;

import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Prints the script that completes commands and options in bash and zsh. The build runs it. */
public final class Completion {
  private Completion() {}

  public static void main(String[] arguments) {
    CommandLine parser = MainCommand.parserOfAll();
    parser.getSubcommands().values().forEach(command -> offerValues(command.getCommandSpec()));
    System.out.print(AutoComplete.bash("millrace", parser));
  }

  /** An option with a fixed set of values has them as its label, such as {@code point|comma}. */
  private static void offerValues(CommandSpec command) {
    for (OptionSpec option : List.copyOf(command.options())) {
      List<String> values = List.of(option.paramLabel().split("\\|", -1));
      if (values.size() > 1) {
        command.remove(option).addOption(option.toBuilder().completionCandidates(values).build());
      }
    }
  }
}
