package dev.millrace.query;

import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;

/** A column of a dataframe query's result. */
public sealed interface DataframeColumn {
  /** The column's name as Rerun gives it, such as {@code frame} or {@code /arm:Scalars:scalars}. */
  String name();

  /** The column of a timeline. Read it with {@link DataframeCursor#time}. */
  record Times(Timeline timeline) implements DataframeColumn {
    @Override
    public String name() {
      return timeline.name();
    }
  }

  /** The column of one component of one entity. Read it with {@link DataframeCursor#cell}. */
  record Cells(EntityPath entity, ComponentSpec component) implements DataframeColumn {
    @Override
    public String name() {
      return component.descriptor().columnName(entity);
    }
  }
}
