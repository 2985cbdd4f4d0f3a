package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One log call: its id, its time on each timeline (none if it is static) and its cells. */
public record Row(RowId id, Map<Timeline, Long> times, Map<ComponentDescriptor, Cell> cells) {
  public Row {
    times = Collections.unmodifiableMap(new TreeMap<>(times));
    cells = Collections.unmodifiableMap(new TreeMap<>(cells));
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Builds a row. Unless an id is set, the row gets a new one. */
  public static final class Builder {
    private final Map<Timeline, Long> times = new HashMap<>();
    private final Map<ComponentDescriptor, Cell> cells = new HashMap<>();
    private @Nullable RowId id;

    private Builder() {}

    public Builder id(RowId rowId) {
      id = rowId;
      return this;
    }

    public Builder at(Timeline timeline, long time) {
      times.put(timeline, time);
      return this;
    }

    public Builder with(ComponentDescriptor component, Cell cell) {
      cells.put(component, cell);
      return this;
    }

    /** Adds a cell of Java objects, which {@link Values} describes. */
    public Builder with(ComponentSpec component, Object... instances) {
      return with(
          component.descriptor(), Cell.of(component.type().element(), Arrays.asList(instances)));
    }

    public Row build() {
      return new Row(id == null ? RowId.next() : id, times, cells);
    }
  }
}
