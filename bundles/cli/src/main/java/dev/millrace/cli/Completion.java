package dev.millrace.cli;

/** Prints the script that completes commands and options in bash and zsh. The build runs it. */
public final class Completion {
  private Completion() {}

  public static void main(String[] arguments) {
    System.out.print(
        picocli.AutoComplete.bash("millrace", MainCommand.parser(new String[] {"all of them"})));
  }
}
