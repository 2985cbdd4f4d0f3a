package dev.millrace.rrd.sorbet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.ipc.Flat;
import dev.millrace.internal.ipc.IpcReader;
import org.jspecify.annotations.Nullable;

/** Reads chunks from Arrow IPC streams. For one thread at a time. */
public final class ChunkDecoder {
  private static final byte[] ID = ChunkEncoder.ID.getBytes(UTF_8);
  private static final byte[] ENTITY = MetadataKeys.ENTITY_PATH.getBytes(UTF_8);
  private static final byte[] VERSION = ChunkEncoder.VERSION.getBytes(UTF_8);
  private static final byte[] OLD_ID = "rerun.id".getBytes(UTF_8);
  private static final byte[] OLD_ENTITY = "rerun.entity_path".getBytes(UTF_8);

  /**
   * Where the parts of the last decoded stream lie. Null if that stream cannot serve as a {@link
   * Twin}.
   */
  Twin.@Nullable Places lastPlaces;

  private final LayoutCache layouts = new LayoutCache();
  private final PathCache paths = new PathCache();

  /**
   * Decodes, validates and migrates one chunk.
   *
   * @param mayKeep whether the chunk may go on using the array
   * @throws MillraceException if it is no valid chunk
   */
  public Chunk decode(byte[] bytes, int at, int length, boolean mayKeep) {
    Chunk chunk = decodeUnlessDataframe(bytes, at, length, mayKeep, false);
    if (chunk == null) {
      throw new MalformedDataException("the Arrow batch is a dataframe, so it is no chunk");
    }
    return chunk;
  }

  /**
   * Like {@link #decode}, but null for a batch that has no id and declares itself a dataframe.
   *
   * @param mayRename whether an empty name gets a placeholder, instead of being refused
   */
  public @Nullable Chunk decodeUnlessDataframe(
      byte[] bytes, int at, int length, boolean mayKeep, boolean mayRename) {
    IpcReader stream = new IpcReader(bytes, at, length, mayKeep);
    Flat flat = stream.schemaFlat();
    int id = Flat.ABSENT;
    int path = Flat.ABSENT;
    int version = Migrations.UNVERSIONED;
    int metadata = stream.metadataVector();
    for (int i = flat.length(metadata, 4) - 1; i >= 0; i--) {
      int pair = flat.element(metadata, i);
      int key = flat.reference(pair, 0);
      int value = flat.reference(pair, 1);
      if (flat.stringEquals(key, VERSION)) {
        version = Migrations.parseVersion(bytes, value + 4, flat.length(value, 1));
      } else if (flat.stringEquals(key, ENTITY) || flat.stringEquals(key, OLD_ENTITY)) {
        path = value;
      } else if (flat.stringEquals(key, ID) || flat.stringEquals(key, OLD_ID)) {
        id = value;
      }
    }
    if (id == Flat.ABSENT && stream.readMetadata().containsKey(TableSchema.DATAFRAME)) {
      return null;
    }
    if (id == Flat.ABSENT || path == Flat.ABSENT) {
      String missing = id == Flat.ABSENT ? ChunkEncoder.ID : MetadataKeys.ENTITY_PATH;
      throw new MalformedDataException(
          "the Arrow schema has no '" + missing + "', so it is no chunk");
    }
    EntityPath entity = entity(bytes, path + 4, flat.length(path, 1), version);
    try {
      ChunkLayout layout = layouts.layout(stream, version);
      if (layout.unnamed != null && !mayRename) {
        throw new MalformedDataException("a " + layout.unnamed + " has an empty name");
      }
      ChunkId chunkId = ChunkIdText.parse(bytes, id + 4, flat.length(id, 1));
      if (chunkId == null) {
        throw new MalformedDataException("the chunk's id is not 32 hexadecimal digits");
      }
      Chunk chunk = layout.chunk(chunkId, entity, stream.readBatch(layout.wire));
      lastPlaces =
          layout.unnamed != null || mayKeep
              ? null
              : new Twin.Places(
                  version,
                  id + 4,
                  flat.length(id, 1),
                  path + 4,
                  flat.length(path, 1),
                  flat.end(),
                  stream.bodyAt());
      return chunk;
    } catch (MalformedDataException e) {
      throw new MalformedDataException("entity " + entity + ": " + e.getMessage());
    }
  }

  EntityPath entity(byte[] bytes, int at, int length, int version) {
    return Migrations.migrate(paths.path(bytes, at, length), version);
  }
}
