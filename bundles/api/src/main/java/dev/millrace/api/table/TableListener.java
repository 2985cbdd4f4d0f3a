package dev.millrace.api.table;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import java.util.function.Consumer;

/**
 * Hears of what a reader finds wrong or surprising in a table.
 *
 * @param notes told of what a user may not expect, a sentence at a time
 * @param warnings told of an end that was cut off
 * @param badRows decides whether a {@linkplain InputException#inRow bad row} is skipped, or ends
 *     the reading
 */
public record TableListener(
    Consumer<String> notes, Consumer<InputException> warnings, DamagePolicy badRows) {
  /** One that takes warnings for notes, and stops at a bad row. */
  public static TableListener of(Consumer<String> notes) {
    return new TableListener(
        notes, warning -> notes.accept(String.valueOf(warning.getMessage())), DamagePolicy.STOP);
  }
}
