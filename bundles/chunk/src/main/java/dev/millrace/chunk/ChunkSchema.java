package dev.millrace.chunk;

import dev.millrace.chunk.arrow.Footprint;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The timelines and components of a chunk, each sorted by name. A schema without timelines
 * describes static data.
 */
public final class ChunkSchema {
  /** The name of the component of a Clear, which hides an entity's older values. */
  public static final String CLEAR = "Clear:is_recursive";

  private static final AtomicLong TOKENS = new AtomicLong();

  private final List<Timeline> timelines;
  private final List<ComponentSpec> components;
  private final String[] timelineNames;
  private final String[] componentNames;
  private final int hash;
  private final boolean hasClear;

  /**
   * Speeds up {@link #equals}: schemas with the same token are equal. When a full comparison finds
   * two schemas equal, both take the lower token. Every arriving chunk's schema is compared, but
   * each pair of instances is compared in full only once.
   */
  private volatile long token = TOKENS.incrementAndGet();

  /**
   * Takes the columns in any order.
   *
   * @throws MalformedDataException if a name is empty, which would disconnect Rerun's viewer, or if
   *     two timelines or two components share one
   */
  public ChunkSchema(Collection<Timeline> timelines, Collection<ComponentSpec> components) {
    Limits.check(
        "the number of columns", 1L + timelines.size() + components.size(), Limits.COLUMNS);
    SortedMap<String, Timeline> timelinesByName = new TreeMap<>();
    for (Timeline timeline : timelines) {
      requireNew(timelinesByName.put(timeline.name(), timeline), "timeline", timeline.name());
    }
    SortedMap<String, ComponentSpec> componentsByName = new TreeMap<>();
    for (ComponentSpec component : components) {
      requireNew(componentsByName.put(component.name(), component), "component", component.name());
    }
    this.timelines = List.copyOf(timelinesByName.values());
    this.components = List.copyOf(componentsByName.values());
    this.timelineNames = timelinesByName.keySet().toArray(new String[0]);
    this.componentNames = componentsByName.keySet().toArray(new String[0]);
    this.hash = this.timelines.hashCode() * 31 + this.components.hashCode();
    hasClear = componentIndex(CLEAR) >= 0;
  }

  private static void requireNew(@Nullable Object earlier, String what, String name) {
    if (name.isEmpty()) {
      throw new MalformedDataException("a " + what + " has an empty name");
    } else if (earlier != null) {
      throw new MalformedDataException(what + " '" + name + "' appears twice in one chunk");
    }
  }

  public List<Timeline> timelines() {
    return timelines;
  }

  public List<ComponentSpec> components() {
    return components;
  }

  public int timelineCount() {
    return timelineNames.length;
  }

  public int componentCount() {
    return componentNames.length;
  }

  /** Whether it has the component {@value #CLEAR}. */
  public boolean hasClear() {
    return hasClear;
  }

  public boolean isStatic() {
    return timelineNames.length == 0;
  }

  /** The position in {@link #timelines}, or a negative number. */
  public int timelineIndex(String name) {
    return Arrays.binarySearch(timelineNames, name);
  }

  /** The position in {@link #components}, or a negative number. */
  public int componentIndex(String name) {
    return Arrays.binarySearch(componentNames, name);
  }

  public long heapBytes() {
    long bytes = Footprint.object(4, 12);
    bytes += Footprint.list(timelines.size()) + Footprint.references(timelines.size());
    bytes += Footprint.list(components.size()) + Footprint.references(components.size());
    for (Timeline timeline : timelines) {
      bytes += Footprint.object(2, 0) + Footprint.string(timeline.name());
    }
    for (ComponentSpec component : components) {
      ComponentDescriptor descriptor = component.descriptor();
      bytes +=
          Footprint.object(2, 0)
              + Footprint.object(3, 0)
              + Footprint.string(descriptor.component())
              + Footprint.string(descriptor.archetype())
              + Footprint.string(descriptor.componentType())
              + component.type().heapBytes();
    }
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ChunkSchema that
        && (token == that.token || (hash == that.hash && matches(that)));
  }

  private boolean matches(ChunkSchema that) {
    boolean equal = timelines.equals(that.timelines) && components.equals(that.components);
    if (equal) {
      long lower = Math.min(token, that.token);
      token = lower;
      that.token = lower;
    }
    return equal;
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return Arrays.toString(timelineNames) + Arrays.toString(componentNames);
  }
}
