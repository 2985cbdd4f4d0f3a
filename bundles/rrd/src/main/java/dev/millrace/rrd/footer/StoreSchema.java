package dev.millrace.rrd.footer;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.internal.ipc.IpcWriter;
import dev.millrace.rrd.sorbet.SorbetFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects all the columns of a store, as a dataframe would name them, for its manifest. */
public final class StoreSchema {
  /** What the chunks so far have shown of one entity's component. */
  private static final class Component {
    final EntityPath entity;
    ComponentSpec spec;
    boolean isStatic;
    boolean hasInstances;
    boolean severalTypes;

    Component(EntityPath entity, ComponentSpec spec) {
      this.entity = entity;
      this.spec = spec;
    }

    Field toField() {
      Map<String, String> metadata = new HashMap<>(spec.toField().metadata());
      metadata.put(MetadataKeys.ENTITY_PATH, entity.toString());
      flag(metadata, MetadataKeys.IS_STATIC, isStatic);
      flag(metadata, ManifestNames.IS_TOMBSTONE, spec.name().equals(ChunkSchema.CLEAR));
      flag(metadata, ManifestNames.IS_EMPTY, !hasInstances);
      flag(metadata, ManifestNames.SEVERAL_TYPES, severalTypes);
      return new Field(spec.descriptor().columnName(entity), spec.type(), true, metadata);
    }

    private static void flag(Map<String, String> metadata, String key, boolean set) {
      if (set) {
        metadata.put(key, "true");
      }
    }
  }

  /** A manifest has room for one type per timeline name, which is the first seen. */
  private final Map<String, Timeline> timelines = new HashMap<>();

  private final Map<String, Field> timelineFields = new LinkedHashMap<>();
  private final Map<List<Object>, Component> components = new LinkedHashMap<>();

  // Neighbouring chunks are often alike.
  private final List<Component> lastComponents = new ArrayList<>();
  private @Nullable EntityPath lastEntity;
  private @Nullable ChunkSchema lastSchema;

  /** Returns the timeline as the manifest has it. */
  Timeline add(Timeline own) {
    Timeline timeline = timelines.computeIfAbsent(own.name(), unused -> own);
    String key = ManifestNames.sanitised(timeline.name());
    Field field = timelineFields.computeIfAbsent(key, unused -> timeline.toField());
    if (!own.equals(timeline)) {
      timelineFields.put(key, SorbetFields.with(field, ManifestNames.SEVERAL_TYPES, "true"));
    }
    return timeline;
  }

  void addComponents(Chunk chunk) {
    if (!chunk.entity().equals(lastEntity) || !chunk.schema().equals(lastSchema)) {
      lastEntity = chunk.entity();
      lastSchema = chunk.schema();
      lastComponents.clear();
      chunk
          .schema()
          .components()
          .forEach(spec -> lastComponents.add(component(chunk.entity(), chunk.isStatic(), spec)));
    }
    for (int i = 0; i < lastComponents.size(); i++) {
      Component component = lastComponents.get(i);
      component.hasInstances = component.hasInstances || hasInstances(chunk.cells(i));
    }
  }

  /** For a chunk that is not loaded, whose cells are taken to have instances. */
  public void addListed(EntityPath entity, ChunkSchema given) {
    if (!entity.equals(lastEntity) || !given.equals(lastSchema)) {
      lastEntity = entity;
      lastSchema = given;
      given.timelines().forEach(this::add);
      given
          .components()
          .forEach(spec -> component(entity, given.isStatic(), spec).hasInstances = true);
    }
  }

  private Component component(EntityPath entity, boolean isStatic, ComponentSpec spec) {
    Component component =
        components.computeIfAbsent(
            List.of(entity, spec.name(), ManifestNames.of(spec.descriptor())),
            unused -> new Component(entity, spec));
    component.severalTypes |= !component.spec.type().equals(spec.type());
    if (isStatic) {
      component.isStatic = true;
      component.spec = spec;
    }
    return component;
  }

  private static boolean hasInstances(Column cells) {
    return IntStream.range(0, cells.length())
        .anyMatch(row -> !cells.isNull(row) && cells.end(row) > cells.start(row));
  }

  int fieldCount() {
    return 1 + timelineFields.size() + components.size();
  }

  /** An Arrow stream of nothing but the schema. */
  public byte[] toStream() {
    List<Field> fields = new ArrayList<>(List.of(SorbetFields.ROW_ID));
    fields.addAll(timelineFields.values());
    components.values().forEach(component -> fields.add(component.toField()));
    fields.sort(Comparator.comparing(Field::name));
    return IpcWriter.write(fields, Map.of(), List.of());
  }
}
