package dev.millrace.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Splits a statement into words, only to tell which tables it could name and what kind of statement
 * it is. DuckDB does the real parsing.
 */
final class Words {
  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n]*+|/\\*.*?(?:\\*/|\\z)|\\$(\\w*+)\\$(?<dollars>.*?)(?:\\$\\1\\$|\\z)|(?<quoted>(?:\"[^\"]*+\")++|(?:'[^']*+')++)|(?<word>[\\p{L}_][\\p{L}\\p{N}_$]*+|;)",
          Pattern.DOTALL);

  /** All identifiers and string literals, without their quotes. */
  final Set<String> names = new LinkedHashSet<>();

  /** The unquoted words in lower case, and the semicolons between statements. */
  private final List<String> bare = new ArrayList<>();

  Words(String statement) {
    for (Matcher token = TOKEN.matcher(statement); token.find(); ) {
      String quoted = token.group("quoted");
      String word = token.group("word");
      if (quoted != null) {
        String quote = quoted.substring(0, 1);
        names.add(quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote));
      } else if (word != null) {
        names.add(word);
        bare.add(word.toLowerCase(Locale.ROOT));
      } else if (token.group("dollars") != null) {
        names.add(token.group("dollars"));
      }
    }
    while (!bare.isEmpty() && bare.get(bare.size() - 1).equals(";")) {
      bare.remove(bare.size() - 1);
    }
  }

  boolean showsTables() {
    return bare.equals(List.of("show", "tables"));
  }

  /** Whether the statement asks about tables that it does not name, as SHOW ALL TABLES does. */
  boolean readsCatalog() {
    return bare.equals(List.of("describe"))
        || Collections.indexOfSubList(bare, List.of("show", "tables")) >= 0
        || Collections.indexOfSubList(bare, List.of("all", "tables")) >= 0
        || !Collections.disjoint(
            bare, Set.of("information_schema", "duckdb_views", "duckdb_columns", "show_tables"));
  }

  boolean installs() {
    return IntStream.range(0, bare.size())
            .anyMatch(
                i ->
                    bare.get(i).equals("install")
                        && (i == 0 || Set.of(";", "force", "analyze").contains(bare.get(i - 1))))
        || Collections.indexOfSubList(bare, List.of("update", "extensions")) >= 0;
  }

  /**
   * Whether this is a single statement that can be planned without running it. A pivot cannot,
   * because it reads its table to find its columns.
   */
  boolean canBePlanned() {
    return Collections.disjoint(bare, Set.of(";", "pivot", "pivot_wider", "explain"));
  }
}
