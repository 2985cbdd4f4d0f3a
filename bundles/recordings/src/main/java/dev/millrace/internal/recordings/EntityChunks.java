package dev.millrace.internal.recordings;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.EntityPath;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.ResidentChunk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Lists the chunks of a reading's entities with each cell once, and remembers the lists that were
 * used last.
 */
final class EntityChunks {
  private final List<Holding> holdings;
  private final Account account;

  // Guarded by this.
  private final Map<EntityPath, List<ChunkHandle>> recent = new LinkedHashMap<>(16, 0.75f, true);
  private long recentBytes;

  EntityChunks(List<Holding> holdings, Account account) {
    this.holdings = holdings;
    this.account = account;
  }

  /** The static chunks come first. */
  synchronized List<ChunkHandle> of(EntityPath entity) {
    account.touch();
    account.requireOpen();
    List<ChunkHandle> chunks = recent.get(entity);
    if (chunks == null) {
      chunks = merge(entity);
      for (Iterator<List<ChunkHandle>> oldest = recent.values().iterator();
          recentBytes > account.workingBytes();
          oldest.remove()) {
        long freed = heapBytes(oldest.next());
        recentBytes -= freed;
        account.release(freed);
      }
      account.charge(heapBytes(chunks));
      recentBytes += heapBytes(chunks);
      recent.put(entity, chunks);
    }
    return chunks;
  }

  private static long heapBytes(List<ChunkHandle> chunks) {
    long bytes = CountedChunk.HEAP_BYTES * (1 + chunks.size());
    for (ChunkHandle chunk : chunks) {
      bytes += chunk instanceof ResidentChunk ? chunk.bytes() : 0;
    }
    return bytes;
  }

  private List<ChunkHandle> merge(EntityPath entity) {
    List<ChunkHandle> statics = new ArrayList<>();
    List<Suspects.Candidate> temporal = new ArrayList<>();
    for (int i = 0; i < holdings.size(); i++) {
      boolean distinct = holdings.get(i).repeats() == Holding.Repeats.NONE;
      for (ChunkSource part : holdings.get(i).parts()) {
        for (ChunkHandle stored : part.chunks(entity)) {
          ChunkHandle chunk =
              part instanceof StoreView ? stored : new CountedChunk(entity, stored, account);
          if (chunk.schema().isStatic()) {
            statics.add(chunk);
          } else {
            temporal.add(
                new Suspects.Candidate(
                    chunk, temporal.size(), distinct ? -1 - i : temporal.size()));
          }
        }
      }
    }
    Map<Integer, List<ChunkHandle>> replaced = new HashMap<>();
    for (List<Suspects.Candidate> group :
        hasNoRepeats() ? List.<List<Suspects.Candidate>>of() : Suspects.groups(temporal)) {
      List<List<ChunkHandle>> left =
          RepeatFinder.distinct(group.stream().map(Suspects.Candidate::chunk).toList(), account);
      for (int i = 0; i < group.size(); i++) {
        replaced.put(group.get(i).position(), left.get(i));
      }
    }
    List<ChunkHandle> chunks = new ArrayList<>(StaticWinners.of(statics));
    temporal.forEach(
        one -> chunks.addAll(replaced.getOrDefault(one.position(), List.of(one.chunk()))));
    return Collections.unmodifiableList(chunks);
  }

  boolean hasNoRepeats() {
    return holdings.size() == 1 && holdings.get(0).repeats() == Holding.Repeats.NONE;
  }
}
