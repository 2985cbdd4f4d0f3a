package dev.millrace.journal.index;

/**
 * An index is missing, damaged or not that of its segment. The segment itself can always stand in
 * for it.
 */
public final class BadIndexException extends RuntimeException {
  public BadIndexException() {
    super(null, null, false, false);
  }
}
