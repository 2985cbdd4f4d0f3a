package dev.millrace.dataframe;

import dev.millrace.chunk.error.MillraceException;

/**
 * Thrown when the {@link ConversionOptions} do not suit a table, for example when an index names a
 * column that the table lacks.
 */
public final class ConversionException extends MillraceException {
  public ConversionException(String table, String problem) {
    super(table + ": " + problem);
  }
}
