package dev.millrace.internal.query;

import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Identifies a result column by its content, whatever the column is called.
 *
 * @param entity the entity's path for a column of one entity's cells, and otherwise empty
 * @param name the name of the timeline or component
 */
public record ColumnKey(Kind kind, String entity, String name) implements Serializable {
  /** In the order of the columns. */
  public enum Kind {
    APPLICATION,
    RECORDING,
    TIME,
    ENTITY,
    CELLS
  }

  public static final ColumnKey APPLICATION = new ColumnKey(Kind.APPLICATION, "", "application_id");
  public static final ColumnKey RECORDING = new ColumnKey(Kind.RECORDING, "", "recording_id");
  public static final ColumnKey ENTITY = new ColumnKey(Kind.ENTITY, "", "entity");

  public static ColumnKey time(String timeline) {
    return new ColumnKey(Kind.TIME, "", timeline);
  }

  public static ColumnKey cells(EntityPath entity, String component, boolean isLong) {
    return new ColumnKey(Kind.CELLS, isLong ? "" : entity.toString(), component);
  }

  /** Returns the key of a column in a query's result. */
  public static ColumnKey of(Field field) {
    Map<String, String> metadata = field.metadata();
    String component = metadata.get(MetadataKeys.COMPONENT);
    String timeline = metadata.get(MetadataKeys.INDEX_NAME);
    return component != null
        ? new ColumnKey(Kind.CELLS, metadata.getOrDefault(MetadataKeys.ENTITY_PATH, ""), component)
        : timeline != null ? time(timeline) : ENTITY;
  }

  /** The column's name in the output of {@code millrace query}. */
  public String columnName() {
    return entity.isEmpty()
        ? name
        : ComponentDescriptor.of(name).columnName(EntityPath.parse(entity));
  }

  /** The suffix of a column that holds the times at which another column's cells were logged. */
  public static final String LOGGED_AT = ":logged_at";

  /**
   * Returns {@code wanted}, with a number appended if that name is taken, and adds the result to
   * {@code taken}. Case is ignored, and the set holds names in lower case.
   */
  public static String distinct(String wanted, Set<String> taken) {
    return firstFree(wanted, name -> taken.add(name.toLowerCase(Locale.ROOT)));
  }

  /**
   * Returns the first of {@code wanted}, {@code wanted_2}, {@code wanted_3} and so on that is free.
   */
  public static String firstFree(String wanted, Predicate<String> isFree) {
    String name = wanted;
    for (int number = 2; !isFree.test(name); number++) {
      name = wanted + "_" + number;
    }
    return name;
  }

  /**
   * The field of one of the two ids, which come first in a table of several recordings, or of the
   * long form's entity.
   */
  public Field idField() {
    return new Field(
        name,
        DataType.of(TypeKind.UTF8),
        false,
        equals(ENTITY) ? Map.of(TableSchema.KIND, "entity") : Map.of());
  }
}
