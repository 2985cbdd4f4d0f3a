package dev.millrace.dataframe;

import dev.millrace.chunk.error.MillraceException;

/** The options do not suit a table. */
public final class ConversionException extends MillraceException {
  public ConversionException(String table, String problem) {
    super(table + ": " + problem);
  }
}
