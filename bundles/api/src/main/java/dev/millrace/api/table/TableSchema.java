package dev.millrace.api.table;

import dev.millrace.chunk.arrow.Field;
import java.util.List;
import java.util.Map;

/** A table's columns, and the Arrow metadata of the whole. Names may be empty or repeat. */
public record TableSchema(List<Field> fields, Map<String, String> metadata) {
  /**
   * The key that marks a query's result. Its value is the index, and the other timelines may have
   * nulls.
   */
  public static final String QUERY_INDEX = "millrace:query_index";

  /**
   * The key that marks the batch in one of Rerun's messages as a table to convert, whatever its
   * value.
   */
  public static final String DATAFRAME = "millrace:dataframe";

  /** The key whose value is "entity" on the column that has each row's entity. */
  public static final String KIND = "millrace:kind";

  /** The key that marks a column whose values are single instances, though they may be lists. */
  public static final String FLAT = "millrace:flat";

  /** The key that marks a column of times that is no timeline. */
  public static final String TIMES = "millrace:times";

  /** The key that marks a column of binary values that were logged as lists of bytes. */
  public static final String BLOB = "millrace:blob";

  /** The key of a column's unit, as a row of units in its file gives it. */
  public static final String UNIT = "millrace:unit";

  /**
   * The key that says that "all" or "some" of a column's timestamps were written with a zone, and
   * are in UTC by now.
   */
  public static final String ZONES = "millrace:zones";

  /** The key that marks a column of text in which numbers have a decimal comma. */
  public static final String DECIMAL_COMMA = "millrace:decimal_comma";

  /** The key of the notes that are known when a query's result begins, one to a line. */
  public static final String NOTES = "millrace:notes";

  public TableSchema {
    fields = List.copyOf(fields);
    metadata = Map.copyOf(metadata);
  }
}
