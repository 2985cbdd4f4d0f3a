package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Field;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A named axis of time. Queries know a timeline by its name alone. */
public record Timeline(String name, TimeType type) implements Comparable<Timeline> {
  /** The name of the timeline on which a hub can stamp rows as they arrive. */
  public static final String INGEST_TIME = "ingest_time";

  public static Timeline sequence(String name) {
    return new Timeline(name, TimeType.SEQUENCE);
  }

  public static Timeline duration(String name) {
    return new Timeline(name, TimeType.DURATION);
  }

  public static Timeline timestamp(String name) {
    return new Timeline(name, TimeType.TIMESTAMP);
  }

  /** The Arrow field of this timeline's column, with Rerun's metadata. */
  public Field toField() {
    Map<String, String> metadata =
        Map.of(MetadataKeys.KIND, "index", MetadataKeys.INDEX_NAME, name);
    return new Field(name, type.arrowType(), true, metadata);
  }

  @Override
  public int compareTo(Timeline other) {
    int order = name.compareTo(other.name);
    return order != 0 ? order : type.compareTo(other.type);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Timeline that && name.equals(that.name) && type == that.type;
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  /**
   * Whether this is {@value #INGEST_TIME}. A hub sets that time as a row arrives, so two copies of
   * one row have different times on it.
   */
  public boolean isIngestTime() {
    return name.equals(INGEST_TIME);
  }
}
