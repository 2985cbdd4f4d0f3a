package dev.millrace.internal.dataframe;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An index as users write it: {@code [TIMELINE=]COLUMN[+COLUMN][:UNIT]}. The name of a column wins
 * over that syntax.
 */
public record IndexText(String timeline, List<String> columns, @Nullable IndexUnit unit) {
  public static IndexText parse(String text, Predicate<String> isColumn) {
    int colon = text.lastIndexOf(':');
    IndexUnit unit =
        isColumn.test(text) || colon < 1 ? null : IndexUnit.given(text.substring(colon + 1));
    String rest = unit == null ? text : text.substring(0, colon);
    int equals = isColumn.test(rest) ? -1 : rest.indexOf('=');
    String source = equals < 1 ? rest : rest.substring(equals + 1);
    String timeline = equals < 1 ? rest : rest.substring(0, equals).strip();
    for (int plus = isColumn.test(source) ? -1 : source.indexOf('+');
        plus > 0;
        plus = source.indexOf('+', plus + 1)) {
      List<String> both = List.of(source.substring(0, plus), source.substring(plus + 1));
      if (both.stream().filter(isColumn).count() > 0) {
        return new IndexText(timeline, both, unit);
      }
    }
    return new IndexText(timeline, List.of(source), unit);
  }
}
