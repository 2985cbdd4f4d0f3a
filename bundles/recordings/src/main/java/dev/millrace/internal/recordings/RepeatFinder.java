package dev.millrace.internal.recordings;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.TableRowIds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Takes the repeated cells out of a group of {@link Suspects}, leaving the first copy of each.
 *
 * <p>It sorts a hash of every row's identity, which shows the few rows worth a closer look, however
 * the rows are spread over the chunks. A group too large for that is done in several passes, each
 * of which takes a share of the hashes.
 */
final class RepeatFinder {
  /** For the hashes, and for the identities of the rows whose hash occurs twice. */
  private static final long BYTES_PER_ROW = 20;

  private final List<ChunkHandle> chunks;

  /** For each chunk, the rows whose cell is a repeat, by component. */
  private final List<Map<String, BitSet>> repeats = new ArrayList<>();

  private RepeatFinder(List<ChunkHandle> chunks) {
    this.chunks = chunks;
    chunks.forEach(unused -> repeats.add(new HashMap<>()));
  }

  /** For each chunk, the chunks that take its place: itself, parts of it, or none. */
  static List<List<ChunkHandle>> distinct(List<ChunkHandle> chunks, Account account) {
    RepeatFinder finder = new RepeatFinder(chunks);
    long bytes = BYTES_PER_ROW * chunks.stream().mapToLong(ChunkHandle::rowCount).sum();
    int passes = (int) (bytes / Math.max(1 << 20, account.workingBytes())) + 1;
    account.charge(bytes / passes);
    try {
      for (int pass = 0; pass < passes; pass++) {
        finder.mark(finder.recurringHashes(pass, passes));
      }
    } finally {
      account.release(bytes / passes);
    }
    return IntStream.range(0, chunks.size()).mapToObj(finder::remainder).toList();
  }

  private static long hash(Chunk chunk, int row) {
    long mixed = TableRowIds.identity(chunk, row) * 0x9E3779B97F4A7C15L;
    mixed = (Long.rotateLeft(mixed, 31) + chunk.rowIds().getHalf(row, 1)) * 0xC2B2AE3D27D4EB4FL;
    return mixed ^ mixed >>> 32;
  }

  /** Sorted, and each once. */
  private long[] recurringHashes(int pass, int passes) {
    LongStream.Builder share = LongStream.builder();
    for (ChunkHandle handle : chunks) {
      Chunk chunk = handle.load();
      for (int row = 0; row < chunk.rowCount(); row++) {
        long hash = hash(chunk, row);
        if (Math.floorMod(hash, passes) == pass) {
          share.add(hash);
        }
      }
    }
    long[] hashes = share.build().toArray();
    Arrays.sort(hashes);
    int count = 0;
    for (int i = 1; i < hashes.length; i++) {
      if (hashes[i] == hashes[i - 1] && (count == 0 || hashes[count - 1] != hashes[i])) {
        hashes[count++] = hashes[i];
      }
    }
    return Arrays.copyOf(hashes, count);
  }

  /**
   * The hash is one-to-one in the counter, so rows that also agree in the other half are one row.
   */
  private void mark(long[] recurring) {
    long[] identities = new long[recurring.length];
    BitSet met = new BitSet();
    Map<String, BitSet> cellsMet = new HashMap<>();
    for (int i = 0; recurring.length > 0 && i < chunks.size(); i++) {
      Chunk chunk = chunks.get(i).load();
      for (int row = 0; row < chunk.rowCount(); row++) {
        int slot = Arrays.binarySearch(recurring, hash(chunk, row));
        if (slot >= 0 && (!met.get(slot) || identities[slot] == TableRowIds.identity(chunk, row))) {
          met.set(slot);
          identities[slot] = TableRowIds.identity(chunk, row);
          markRow(chunk, row, slot, cellsMet, repeats.get(i));
        }
      }
    }
  }

  private static void markRow(
      Chunk chunk, int row, int slot, Map<String, BitSet> cellsMet, Map<String, BitSet> repeated) {
    for (int column = 0; column < chunk.schema().componentCount(); column++) {
      if (!chunk.cells(column).isNull(row)) {
        String component = chunk.schema().components().get(column).name();
        BitSet slots = cellsMet.computeIfAbsent(component, unused -> new BitSet());
        if (slots.get(slot)) {
          repeated.computeIfAbsent(component, unused -> new BitSet()).set(row);
        }
        slots.set(slot);
      }
    }
  }

  /**
   * What is left of a row that has repeats goes into a chunk of exactly those components, as in the
   * store.
   */
  private List<ChunkHandle> remainder(int index) {
    ChunkHandle handle = chunks.get(index);
    Map<String, BitSet> repeated = repeats.get(index);
    if (repeated.isEmpty()) {
      return List.of(handle);
    }
    Chunk chunk = handle.load();
    Map<BitSet, BitSet> rowsByColumns = new LinkedHashMap<>();
    for (int row = 0; row < chunk.rowCount(); row++) {
      BitSet columns = keptColumns(chunk, row, repeated);
      if (!columns.isEmpty()) {
        rowsByColumns.computeIfAbsent(columns, unused -> new BitSet()).set(row);
      }
    }
    List<ChunkHandle> parts = new ArrayList<>();
    rowsByColumns.forEach(
        (columns, rows) ->
            parts.add(
                DerivedChunk.like(
                    cut(chunk, columns, rows), () -> cut(handle.load(), columns, rows))));
    return parts;
  }

  private static BitSet keptColumns(Chunk chunk, int row, Map<String, BitSet> repeated) {
    BitSet kept = new BitSet();
    boolean whole = true;
    for (int column = 0; column < chunk.schema().componentCount(); column++) {
      BitSet rows = repeated.get(chunk.schema().components().get(column).name());
      boolean isRepeat = rows != null && rows.get(row);
      whole &= !isRepeat;
      kept.set(column, !isRepeat && !chunk.cells(column).isNull(row));
    }
    if (whole) {
      kept.set(0, chunk.schema().componentCount());
    }
    return kept;
  }

  /** A chunk that has been damaged since it was first loaded has no rows. */
  private static Chunk cut(Chunk chunk, BitSet columns, BitSet rows) {
    return chunk.rowCount() == 0 ? chunk : Chunks.filter(chunk.select(columns), rows);
  }
}
