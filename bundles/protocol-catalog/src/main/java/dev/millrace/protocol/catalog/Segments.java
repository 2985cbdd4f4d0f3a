package dev.millrace.protocol.catalog;

import com.google.protobuf.ByteString;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.ChunkKey;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.hub.Catalog.Refusal;
import dev.millrace.internal.rrd.CatalogMessages;
import dev.millrace.protocol.catalog.wire.Wire;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Lists and sends the chunks of recordings, for one call. */
final class Segments {
  private static final int ROWS_PER_BATCH = 16_384;
  private static final String KEY = "chunk_key";

  /** About the heap that a manifest takes for each chunk while it is made. */
  private static final long LISTED_BYTES = 300;

  private final Recordings recordings;
  private final Catalog.Call call;

  Segments(Recordings recordings, Catalog.Call call) {
    this.recordings = recordings;
    this.call = call;
  }

  private Reading open(StoreId id) {
    Reading reading = recordings.open(id);
    if (reading == null) {
      throw new Refusal(
          Refusal.NOT_FOUND, "the hub has no recording " + id + "; it may have been dropped");
    }
    return reading;
  }

  void sendManifest(StoreId id) throws InterruptedException {
    CatalogMessages.Manifest manifest = new CatalogMessages.Manifest(id);
    try (Reading reading = open(id)) {
      for (EntityPath entity : reading.entities().stream().sorted().toList()) {
        Map<ChunkKey, ChunkHandle> chunks = SmallChunks.joinedIn(reading.keyedChunks(entity));
        reading.reserve(LISTED_BYTES * chunks.size());
        chunks.forEach(
            (key, chunk) ->
                manifest.add(entity, key.id(), chunk, Keys.write(key, chunk.schema().isStatic())));
      }
      byte[] message = manifest.toBytes();
      call.send(1, message, 0, message.length);
    }
  }

  /** The schema of all columns that any of these recordings has, as an Arrow stream. */
  byte[] schemaOf(List<StoreId> segments) {
    CatalogMessages.Columns columns = new CatalogMessages.Columns();
    for (StoreId id : segments) {
      try (Reading reading = recordings.open(id, DamagePolicy.skip(problem -> {}))) {
        if (reading != null) {
          reading
              .entities()
              .forEach(
                  entity ->
                      reading
                          .keyedChunks(entity)
                          .values()
                          .forEach(chunk -> columns.add(entity, chunk.schema())));
        }
      }
    }
    return columns.toStream();
  }

  void sendChoice(Wire.QueryDatasetRequest request, List<StoreId> segments)
      throws InterruptedException {
    if (request.getChunkIdsCount() > 0) {
      throw new Refusal(Refusal.UNIMPLEMENTED, "chunks cannot be chosen by their ids");
    } else if (request.getAllEntities() && request.getEntitiesCount() > 0) {
      throw new Refusal(
          Refusal.INVALID_ARGUMENT, "the request asks for all entities, and names some too");
    }
    List<EntityPath> named =
        request.getEntitiesList().stream()
            .map(path -> EntityPath.parse(path.getText()))
            .distinct()
            .toList();
    boolean sentAny = false;
    for (StoreId id : segments) {
      try (Reading reading = request.getSegmentsCount() > 0 ? open(id) : recordings.open(id)) {
        sentAny |=
            reading != null
                && sendChoice(request, reading, named.isEmpty() ? reading.entities() : named);
      }
    }
    if (!sentAny) {
      send(newRows().build());
    }
  }

  /**
   * Sends the list of one recording's chunks that the request needs. Returns false if there were
   * none.
   */
  private boolean sendChoice(
      Wire.QueryDatasetRequest request, Reading reading, List<EntityPath> entities)
      throws InterruptedException {
    StateTable.Builder rows = newRows();
    long count = 0;
    for (EntityPath entity : entities) {
      Map<ChunkKey, ChunkHandle> chunks = SmallChunks.joinedIn(reading.keyedChunks(entity));
      Predicate<ChunkHandle> wanted = ChunkChoice.of(request, chunks.values());
      for (Map.Entry<ChunkKey, ChunkHandle> chunk : chunks.entrySet()) {
        if (wanted.test(chunk.getValue())) {
          ChunkId id = chunk.getKey().id();
          boolean isStatic = chunk.getValue().schema().isStatic();
          rows.row(
              ByteBuffer.allocate(16).putLong(id.nanos()).putLong(id.counter()).flip(),
              reading.id().recordingId(),
              "base",
              Keys.write(chunk.getKey(), isStatic),
              entity.toString(),
              isStatic,
              chunk.getValue().bytes());
          if (++count % ROWS_PER_BATCH == 0) {
            send(rows.build());
            rows = newRows();
          }
        }
      }
    }
    if (count % ROWS_PER_BATCH > 0) {
      send(rows.build());
    }
    return count > 0;
  }

  private static StateTable.Builder newRows() {
    return StateTable.builder()
        .columns(RowId.ARROW_TYPE, "chunk_id")
        .text("chunk_segment_id", "rerun_segment_layer")
        .columns(DataType.of(TypeKind.BINARY), KEY)
        .text("chunk_entity_path")
        .columns(DataType.of(TypeKind.BOOL), "chunk_is_static")
        .columns(DataType.of(TypeKind.UINT64), "chunk_byte_len");
  }

  private void send(StateTable rows) throws InterruptedException {
    byte[] part = CatalogMessages.toPart(new TableSchema(rows.fields(), Map.of()), rows.columns());
    call.send(1, part, 0, part.length);
  }

  /** Sends the requested chunks that still exist, and then fails if any rows were missing. */
  void sendChunks(Wire.FetchChunksRequest request, int maxRequestBytes)
      throws InterruptedException {
    Map<StoreId, Map<EntityPath, Set<Keys.Key>>> wanted = new LinkedHashMap<>();
    for (ByteString part : request.getChunkInfosList()) {
      Table infos = CatalogMessages.readPart(part.toByteArray(), maxRequestBytes);
      int column = infos.schema().fields().stream().map(Field::name).toList().indexOf(KEY);
      for (List<Column> batch : infos.batches()) {
        for (int row = 0; row < (batch.isEmpty() ? 0 : batch.get(0).length()); row++) {
          if (column < 0 || !(Values.get(batch.get(column), row) instanceof ByteBuffer bytes)) {
            throw new Refusal(Refusal.INVALID_ARGUMENT, "each chunk needs its " + KEY);
          }
          Keys.Key key = Keys.read(bytes);
          wanted
              .computeIfAbsent(key.chunk().store(), unused -> new LinkedHashMap<>())
              .computeIfAbsent(key.chunk().entity(), unused -> new LinkedHashSet<>())
              .add(key);
        }
      }
    }
    ChunkSender sender = new ChunkSender(call);
    for (Map.Entry<StoreId, Map<EntityPath, Set<Keys.Key>>> store : wanted.entrySet()) {
      try (Reading reading = open(store.getKey())) {
        for (Map.Entry<EntityPath, Set<Keys.Key>> entity : store.getValue().entrySet()) {
          sender.send(reading, entity.getKey(), entity.getValue());
        }
      }
    }
    sender.finish();
  }
}
