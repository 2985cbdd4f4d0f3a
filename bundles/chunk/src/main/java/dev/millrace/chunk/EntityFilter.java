package dev.millrace.chunk;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects entities by rules in Rerun's syntax, such as {@code /world/** - /world/car}.
 *
 * <p>A rule is a path with {@code +} (include, the default) or {@code -} (exclude) before it.
 * {@code PATH/**} matches the path and everything beneath it. If several rules match, the one with
 * the deepest path decides. For the same path, an exact rule beats a subtree rule, and a later rule
 * beats an earlier one. An entity that no rule matches is excluded, and so is {@code /__properties}
 * unless a rule names it.
 */
public final class EntityFilter {
  public static final EntityFilter ALL = parse("/**");

  private final Map<EntityPath, Boolean> exact = new HashMap<>();
  private final Map<EntityPath, Boolean> subtrees =
      new HashMap<>(Map.of(EntityPath.PROPERTIES, false));

  private EntityFilter() {}

  /** Parses the rules of several texts together. An empty list gives {@link #ALL}. */
  public static EntityFilter parse(List<String> rules) {
    return rules.isEmpty() ? ALL : parse(String.join("\n", rules));
  }

  /**
   * Parses rules that are separated by white space. No text is an error. A path that begins with a
   * slash may contain spaces: it continues until the next rule that begins with a slash.
   */
  public static EntityFilter parse(String rules) {
    EntityFilter filter = new EntityFilter();
    boolean include = true;
    for (String word : words(rules)) {
      String path = word;
      if (word.startsWith("+") || word.startsWith("-")) {
        include = word.startsWith("+");
        path = word.substring(1);
      }
      if (!path.isEmpty()) {
        boolean subtree = path.endsWith("/**") || path.equals("**");
        EntityPath entity = EntityPath.parse(subtree ? path.substring(0, path.length() - 2) : path);
        (subtree ? filter.subtrees : filter.exact).put(entity, include);
        include = true;
      }
    }
    return filter;
  }

  private static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    int start = 0;
    boolean escaped = false;
    for (int i = 0; i < text.length(); i++) {
      if (!escaped
          && Character.isWhitespace(text.charAt(i))
          && !continues(text.substring(start, i), text.substring(i))) {
        words.add(text.substring(start, i));
        start = i + 1;
      }
      escaped = !escaped && text.charAt(i) == '\\';
    }
    words.add(text.substring(start));
    return words;
  }

  /** Whether the rest of a line goes on with the path before it, as in {@code /rig/Temp (°C)}. */
  private static boolean continues(String rule, String rest) {
    return rule.matches("[-+]?/.*")
        && !rule.endsWith("/**")
        && rest.matches("(?s) +(?![-+]? */|[-+]? *\\R|[-+]? *$).*");
  }

  public boolean matches(EntityPath entity) {
    Boolean decision = decision(exact, entity);
    for (EntityPath path = entity; decision == null && path != null; path = path.parent()) {
      decision = decision(subtrees, path);
    }
    return decision != null && decision;
  }

  /**
   * Looks a path up among the rules. A rule may also give the path as it is displayed, in which the
   * slash of {@code Speed (m/s)} is not escaped.
   */
  private static @Nullable Boolean decision(Map<EntityPath, Boolean> rules, EntityPath path) {
    Boolean decision = rules.get(path);
    return (decision != null || !path.toString().contains("\\/"))
        ? decision
        : rules.get(EntityPath.parse(path.readable()));
  }

  /**
   * Whether the filter matches this path, or has a rule that includes something beneath the path.
   */
  public boolean reachesInto(EntityPath path) {
    return matches(path)
        || Stream.of(exact, subtrees)
            .flatMap(rules -> rules.entrySet().stream())
            .anyMatch(rule -> rule.getValue() && rule.getKey().isWithin(path));
  }
}
