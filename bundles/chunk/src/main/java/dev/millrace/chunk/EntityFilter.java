package dev.millrace.chunk;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks entities, by rules in Rerun's syntax such as {@code /world/** - /world/car}.
 *
 * <p>A rule is a path, with {@code +} (the default) or {@code -} before it. {@code PATH/**} matches
 * the path and all beneath it. The rule with the deepest path decides, an exact one before a
 * subtree, and the later of two alike. What no rule matches is left out, and so is {@code
 * /__properties} unless a rule names it.
 */
public final class EntityFilter {
  public static final EntityFilter ALL = parse("/**");

  private final Map<EntityPath, Boolean> exact = new HashMap<>();
  private final Map<EntityPath, Boolean> subtrees =
      new HashMap<>(Map.of(EntityPath.PROPERTIES, false));

  private EntityFilter() {}

  /** Reads several texts as one. With none, it is {@link #ALL}. */
  public static EntityFilter parse(List<String> rules) {
    return rules.isEmpty() ? ALL : parse(String.join("\n", rules));
  }

  /**
   * Reads any text. Rules are separated by white space. A path that begins with a slash goes on
   * over spaces until the next rule that does.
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
   * A rule may also give a path as it is shown, in which the slash of {@code Speed (m/s)} has no
   * escape.
   */
  private static @Nullable Boolean decision(Map<EntityPath, Boolean> rules, EntityPath path) {
    Boolean decision = rules.get(path);
    return (decision != null || !path.toString().contains("\\/"))
        ? decision
        : rules.get(EntityPath.parse(path.readable()));
  }

  /** Whether it matches a path or anything beneath it that a rule names. */
  public boolean reachesInto(EntityPath path) {
    return matches(path)
        || Stream.of(exact, subtrees)
            .flatMap(rules -> rules.entrySet().stream())
            .anyMatch(rule -> rule.getValue() && rule.getKey().isWithin(path));
  }
}
