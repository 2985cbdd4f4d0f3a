package dev.millrace.api.table;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a user has said about a table that is written as text. Null means that the file has to show
 * it.
 *
 * @param dayFirst whether 01/02/2024 is the first of February
 * @param decimalComma whether 1,234 is a little over one
 * @param timeColumns the columns whose fractions must stay exact, and so may be given as text
 */
public record TextHints(
    @Nullable Boolean dayFirst, @Nullable Boolean decimalComma, Set<String> timeColumns) {
  public static final TextHints NONE = new TextHints(null, null, Set.of());

  public TextHints {
    timeColumns = Set.copyOf(timeColumns);
  }

  /** Whatever its case and padding. */
  public boolean isTime(String column) {
    return timeColumns.stream().anyMatch(name -> name.strip().equalsIgnoreCase(column.strip()));
  }
}
