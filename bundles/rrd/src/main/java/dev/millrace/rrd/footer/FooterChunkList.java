package dev.millrace.rrd.footer;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.TimeRange;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.internal.ipc.IpcSchema;
import dev.millrace.rrd.sorbet.SorbetFields;
import dev.millrace.rrd.wire.MessageDecoder;
import dev.millrace.rrd.wire.Payload;
import dev.millrace.rrd.wire.ProtoReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The manifest of one store, read from a footer. A manifest is a table with a row for each chunk,
 * and the methods here take that row's number. For one thread.
 */
public final class FooterChunkList {
  private record Bounds(Timeline timeline, Column starts, Column ends) {}

  /** A column that is true, or above zero, for the chunks that have a component. */
  private record Presence(String component, Column values) {
    /**
     * The first chunk at or after {@code from} that has the component, or the number of chunks if
     * there is none.
     */
    int next(int from) {
      int chunk = values.nextNonZero(from);
      while (chunk < values.length() && values.isNull(chunk)) {
        chunk = values.nextNonZero(chunk + 1);
      }
      return chunk;
    }
  }

  private final StoreId store;
  private final List<Field> fields;
  private final Column[] columns;
  private final Map<String, List<Integer>> byName = new HashMap<>();
  private final Column entities;
  private final Column ids;
  private final Column rowCounts;
  private final Column offsets;
  private final Column sizes;
  private final Column unpackedSizes;
  private final List<Bounds> timelines = new ArrayList<>();
  private final List<Presence> presences = new ArrayList<>();
  private final Map<List<Object>, @Nullable ChunkSchema> schemas = new HashMap<>();
  private final Map<String, EntityPath> paths = new HashMap<>();
  private final Map<EntityPath, Map<String, ComponentSpec>> components = new HashMap<>();

  /** The components of each chunk, once they have been asked for. */
  private final List<List<String>> chunkComponents = new ArrayList<>();

  /** If a column has several types, nothing says which chunk has which. */
  private boolean severalTypes;

  /**
   * Reads an RrdFooter message.
   *
   * @throws MillraceException if it is damaged
   */
  public static List<FooterChunkList> readAll(ProtoReader footer) {
    List<FooterChunkList> manifests = new ArrayList<>();
    while (footer.next()) {
      if (footer.field() == 1) {
        manifests.add(read(footer.message()));
      }
    }
    return manifests;
  }

  public static List<StoreId> storesOf(ProtoReader footer) {
    List<StoreId> stores = new ArrayList<>();
    while (footer.next()) {
      for (ProtoReader fields = footer.field() == 1 ? footer.message() : null;
          fields != null && fields.next(); ) {
        if (fields.field() == 1) {
          stores.add(MessageDecoder.storeId(fields.message()));
        }
      }
    }
    return stores;
  }

  private static FooterChunkList read(ProtoReader fields) {
    StoreId store = null;
    byte[] schema = null;
    byte[] data = null;
    while (fields.next()) {
      switch (fields.field()) {
        case 1 -> store = MessageDecoder.storeId(fields.message());
        case 2 -> schema = fields.unwrapped().copy();
        case 4 -> data = unpack(fields.message());
        default -> {}
      }
    }
    return new FooterChunkList(
        ProtoReader.required(store, "store id"),
        stream(ProtoReader.required(schema, "schema")).readSchema(),
        stream(ProtoReader.required(data, "list of chunks")));
  }

  private static IpcReader stream(byte[] bytes) {
    return new IpcReader(bytes, 0, bytes.length, true);
  }

  private static byte[] unpack(ProtoReader part) {
    Payload payload = Payload.readPart(part);
    return payload.unpack(new byte[payload.streamBytes()]);
  }

  private FooterChunkList(StoreId store, IpcSchema storeSchema, IpcReader data) {
    this.store = store;
    IpcSchema layout = data.readSchema();
    fields = layout.fields();
    columns = data.readBatch(layout);
    for (int i = 0; i < columns.length; i++) {
      byName.computeIfAbsent(fields.get(i).name(), unused -> new ArrayList<>(1)).add(i);
    }
    entities = column(ManifestNames.ENTITY, null, DataType.of(TypeKind.UTF8));
    ids = column(ManifestNames.ID, null, RowId.ARROW_TYPE);
    rowCounts = column(ManifestNames.ROWS, null, DataType.of(TypeKind.UINT64));
    offsets = column(ManifestNames.OFFSET, null, DataType.of(TypeKind.UINT64));
    sizes = column(ManifestNames.SIZE, null, DataType.of(TypeKind.UINT64));
    unpackedSizes =
        byName.containsKey(ManifestNames.UNCOMPRESSED_SIZE)
            ? column(ManifestNames.UNCOMPRESSED_SIZE, null, DataType.of(TypeKind.UINT64))
            : sizes;
    for (int i = 0; i < columns.length; i++) {
      classify(fields.get(i), columns[i]);
    }
    for (Field field : storeSchema.fields()) {
      severalTypes |= field.metadata().containsKey(ManifestNames.SEVERAL_TYPES);
      String entity = field.metadata().get(MetadataKeys.ENTITY_PATH);
      if (entity != null) {
        ComponentSpec spec = SorbetFields.component(field);
        ComponentSpec other =
            components
                .computeIfAbsent(EntityPath.parse(entity), unused -> new HashMap<>())
                .put(spec.name(), spec);
        severalTypes |= other != null && !other.type().equals(spec.type());
      }
    }
  }

  private Column column(String name, @Nullable String index, DataType type) {
    for (int i : byName.getOrDefault(name, List.of())) {
      Field field = fields.get(i);
      if (field.type().equals(type)
          && (index == null || index.equals(field.metadata().get(ManifestNames.INDEX_KEY)))) {
        return columns[i];
      }
    }
    throw new MalformedDataException("the manifest has no column '" + name + "' of type " + type);
  }

  private void classify(Field field, Column values) {
    String index = field.metadata().get(ManifestNames.INDEX_KEY);
    String component = field.metadata().get(MetadataKeys.COMPONENT);
    TypeKind kind = field.type().kind();
    TimeType type = TimeType.of(field.type());
    if (component != null && (kind == TypeKind.BOOL || kind == TypeKind.UINT64)) {
      presences.add(new Presence(component, values));
    } else if (component == null
        && index != null
        && type != null
        && field.name().endsWith(ManifestNames.START)) {
      String stem = field.name().substring(0, field.name().length() - ManifestNames.START.length());
      timelines.add(
          new Bounds(
              new Timeline(index, type),
              values,
              column(stem + ManifestNames.END, index, field.type())));
    }
  }

  public StoreId store() {
    return store;
  }

  public int chunkCount() {
    return ids.length();
  }

  public EntityPath entity(int chunk) {
    return paths.computeIfAbsent(entities.getString(chunk), EntityPath::parse);
  }

  public ChunkId id(int chunk) {
    return new ChunkId(ids.getHalf(chunk, 0), ids.getHalf(chunk, 1));
  }

  public long rowCount(int chunk) {
    return rowCounts.getLong(chunk);
  }

  /** Where the chunk's protobuf begins in its stream. */
  public long offset(int chunk) {
    return offsets.getLong(chunk);
  }

  public long size(int chunk) {
    return sizes.getLong(chunk);
  }

  /**
   * The chunk's uncompressed size, clamped to a plausible range because the footer may be wrong.
   */
  public long unpackedSize(int chunk) {
    return Math.max(size(chunk), Math.min(unpackedSizes.getLong(chunk), Limits.MESSAGE_BYTES));
  }

  /** Null if the chunk is not on that timeline. */
  public @Nullable TimeRange range(int chunk, String timeline) {
    for (Bounds bounds : timelines) {
      if (bounds.timeline.name().equals(timeline) && !bounds.starts.isNull(chunk)) {
        return new TimeRange(bounds.starts.getLong(chunk), bounds.ends.getLong(chunk));
      }
    }
    return null;
  }

  /** As {@link ChunkHandle#schema} describes it; null if the manifest does not tell. */
  public @Nullable ChunkSchema schema(int chunk) {
    List<Timeline> on = new ArrayList<>();
    for (Bounds bounds : timelines) {
      if (!bounds.starts.isNull(chunk)) {
        on.add(bounds.timeline);
      }
    }
    List<String> names = componentsOf(chunk);
    return schemas.computeIfAbsent(
        List.of(entity(chunk), on, names), unused -> buildSchema(entity(chunk), on, names));
  }

  /** Goes column by column, since nearly all cells are zeros, which can be skipped in bulk. */
  private List<String> componentsOf(int wanted) {
    if (chunkComponents.isEmpty()) {
      for (int chunk = 0; chunk < chunkCount(); chunk++) {
        chunkComponents.add(new ArrayList<>(2));
      }
      for (Presence presence : presences) {
        for (int chunk = presence.next(0); chunk < chunkCount(); chunk = presence.next(chunk + 1)) {
          chunkComponents.get(chunk).add(presence.component);
        }
      }
    }
    return chunkComponents.get(wanted);
  }

  private @Nullable ChunkSchema buildSchema(
      EntityPath entity, List<Timeline> on, List<String> names) {
    Map<String, ComponentSpec> known = components.getOrDefault(entity, Map.of());
    Set<ComponentSpec> present = new HashSet<>();
    for (String name : names) {
      ComponentSpec spec = known.get(name);
      if (spec == null) {
        return null;
      }
      present.add(spec);
    }
    return presences.isEmpty() || severalTypes ? null : new ChunkSchema(on, present);
  }
}
