package dev.millrace.api.table;

import dev.millrace.chunk.arrow.Field;
import java.util.List;
import java.util.Map;

/**
 * A table's columns, and the Arrow metadata of the table as a whole. Column names may be empty or
 * repeated. The constants are the keys that Millrace uses in the metadata of tables and columns.
 */
public record TableSchema(List<Field> fields, Map<String, String> metadata) {
  /**
   * Marks a table as a query's result. The value is the name of the query's index timeline. The
   * columns of other timelines may have nulls.
   */
  public static final String QUERY_INDEX = "millrace:query_index";

  /**
   * Marks the record batch in one of Rerun's messages as a table that is to be converted into
   * chunks. The value is ignored.
   */
  public static final String DATAFRAME = "millrace:dataframe";

  /** Has the value "entity" on the column that holds each row's entity path. */
  public static final String KIND = "millrace:kind";

  /**
   * Marks a column in which each value is one instance, and not a list of instances. The instance
   * itself may still be a list, as a 3D point is.
   */
  public static final String FLAT = "millrace:flat";

  /** Marks a column that holds times but is not a timeline. */
  public static final String TIMES = "millrace:times";

  /** The key that marks a column of binary values that were logged as lists of bytes. */
  public static final String BLOB = "millrace:blob";

  /** Holds a column's unit, as given by a row of units in the table's file. */
  public static final String UNIT = "millrace:unit";

  /**
   * Has the value "all" or "some", if that many of a column's timestamps were written with a time
   * zone. Those timestamps have been converted to UTC.
   */
  public static final String ZONES = "millrace:zones";

  /** The key that marks a column of text in which numbers have a decimal comma. */
  public static final String DECIMAL_COMMA = "millrace:decimal_comma";

  /** Holds the notes of a query's result that are known before the first row, one to a line. */
  public static final String NOTES = "millrace:notes";

  public TableSchema {
    fields = List.copyOf(fields);
    metadata = Map.copyOf(metadata);
  }
}
