package dev.millrace.api.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import java.util.Set;

/**
 * An immutable instruction from a source to the store. In these records, "a store" is Rerun's word
 * for one recording or blueprint.
 */
public sealed interface Message {
  StoreId store();

  /** Adds a chunk's cells. */
  record AddChunk(StoreId store, Chunk chunk) implements Message {}

  /** Says what wrote a store. If several are sent, the last one counts. */
  record SetStoreInfo(StoreId store, RowId rowId, StoreSource source) implements Message {
    /** Returns the info for a store that Millrace itself creates. */
    public static SetStoreInfo of(StoreId store) {
      return new SetStoreInfo(store, RowId.next(), StoreSource.other("Millrace"));
    }
  }

  /** Says that a blueprint is complete, and whether a viewer shows it now or by default. */
  record ActivateBlueprint(StoreId store, boolean makeActive, boolean makeDefault)
      implements Message {}

  /** Removes a store with all its data. This message cannot be written to an {@code .rrd} file. */
  record DropStore(StoreId store) implements Message {}

  /**
   * Removes some entities of a store with all their data. This message must be the only one in its
   * commit, and cannot be written to an {@code .rrd} file.
   */
  record DropEntities(StoreId store, Set<EntityPath> entities) implements Message {
    public DropEntities {
      entities = Set.copyOf(entities);
    }
  }

  /**
   * Says that some of a store's older rows are missing. This message cannot be written to an {@code
   * .rrd} file.
   */
  record RaiseHorizon(StoreId store, Horizon horizon) implements Message {}
}
