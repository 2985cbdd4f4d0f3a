package dev.millrace.cli;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Refuses an option for tables as soon as it is known that none of the command's inputs uses it.
 * The content of a pipe is known only once it is opened, so the inputs are ruled out one by one.
 * Any thread may call this class.
 */
final class TableOptionUse {
  private final GivenOptions given;

  /** By option, the names of the inputs that use it or still may. */
  private final Map<String, Set<String>> users = new HashMap<>();

  TableOptionUse(GivenOptions given, Collection<String> options, List<String> inputs) {
    this.given = given;
    options.forEach(option -> users.put(option, new HashSet<>(inputs)));
  }

  /**
   * Notes that an input does not use these options, and fails if no other input is left that could
   * use them.
   */
  synchronized void ruleOut(String input, Collection<String> options, String reason) {
    List<String> named = options.stream().filter(users::containsKey).toList();
    named.forEach(option -> users.getOrDefault(option, Set.of()).remove(input));
    given.refuse(
        named.stream().filter(option -> users.getOrDefault(option, Set.of()).isEmpty()).toList(),
        "on " + input + ": " + reason);
  }
}
