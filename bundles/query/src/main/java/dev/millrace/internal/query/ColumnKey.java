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
 * What a column holds, whatever it is called.
 *
 * @param entity empty, but for the cells of one entity
 * @param name of a timeline or a component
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

  /** Of a column of a query's result. */
  public static ColumnKey of(Field field) {
    Map<String, String> metadata = field.metadata();
    String component = metadata.get(MetadataKeys.COMPONENT);
    String timeline = metadata.get(MetadataKeys.INDEX_NAME);
    return component != null
        ? new ColumnKey(Kind.CELLS, metadata.getOrDefault(MetadataKeys.ENTITY_PATH, ""), component)
        : timeline != null ? time(timeline) : ENTITY;
  }

  /** As {@code millrace query} calls it. */
  public String columnName() {
    return entity.isEmpty()
        ? name
        : ComponentDescriptor.of(name).columnName(EntityPath.parse(entity));
  }

  /** What the name of a column ends in that has the times at which another's cells were logged. */
  public static final String LOGGED_AT = ":logged_at";

  /**
   * The name itself if it is not taken, whatever the case, and otherwise one with a number. The set
   * has names in lower case.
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
