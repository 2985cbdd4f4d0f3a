package dev.millrace.api.store;

import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import java.util.Set;

/** One thing that a source tells the store. All are immutable. */
public sealed interface Message {
  StoreId store();

  /** Adds a chunk's cells. */
  record AddChunk(StoreId store, Chunk chunk) implements Message {}

  /** Describes a store. The last one counts. */
  record SetStoreInfo(StoreId store, RowId rowId, StoreSource source) implements Message {
    /** For a store that this process makes. */
    public static SetStoreInfo of(StoreId store) {
      return new SetStoreInfo(store, RowId.next(), StoreSource.other("Millrace"));
    }
  }

  /** Says that a blueprint is complete, and whether a viewer shows it now or by default. */
  record ActivateBlueprint(StoreId store, boolean makeActive, boolean makeDefault)
      implements Message {}

  /** Removes a store with all its data. It has no form in a file. */
  record DropStore(StoreId store) implements Message {}

  /**
   * Removes some entities of a store with all their data. It is alone in its commit, and has no
   * form in a file.
   */
  record DropEntities(StoreId store, Set<EntityPath> entities) implements Message {
    public DropEntities {
      entities = Set.copyOf(entities);
    }
  }

  /** Says that some of a store's past is missing. It has no form in a file. */
  record RaiseHorizon(StoreId store, Horizon horizon) implements Message {}
}
