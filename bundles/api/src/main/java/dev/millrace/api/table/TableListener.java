package dev.millrace.api.table;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import java.util.function.Consumer;

/**
 * Receives what a reader finds wrong or surprising in a table.
 *
 * @param notes receives a sentence for each thing that a user may not expect
 * @param warnings receives a warning if the file's end was cut off
 * @param badRows decides whether a {@linkplain InputException#inRow bad row} is skipped, or stops
 *     the reader
 */
public record TableListener(
    Consumer<String> notes, Consumer<InputException> warnings, DamagePolicy badRows) {
  /** Returns a listener that passes warnings on as notes, and stops at the first bad row. */
  public static TableListener of(Consumer<String> notes) {
    return new TableListener(
        notes, warning -> notes.accept(String.valueOf(warning.getMessage())), DamagePolicy.STOP);
  }
}
