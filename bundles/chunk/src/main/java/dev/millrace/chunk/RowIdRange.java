package dev.millrace.chunk;

/** The row ids from {@code first} to {@code last}, both included. */
public record RowIdRange(RowId first, RowId last) {
  /** The least and greatest id of a chunk that has rows. */
  public static RowIdRange of(Chunk chunk) {
    int least = 0;
    int greatest = chunk.rowCount() - 1;
    for (int row = 0; !chunk.isSortedByRowId() && row < chunk.rowCount(); row++) {
      least = chunk.compareRowIds(row, chunk, least) < 0 ? row : least;
      greatest = chunk.compareRowIds(row, chunk, greatest) > 0 ? row : greatest;
    }
    return new RowIdRange(chunk.rowId(least), chunk.rowId(greatest));
  }

  public boolean contains(RowId id) {
    return first.compareTo(id) <= 0 && id.compareTo(last) <= 0;
  }

  public boolean overlaps(RowIdRange other) {
    return first.compareTo(other.last) <= 0 && other.first.compareTo(last) <= 0;
  }

  /** The smallest range that holds both. */
  public RowIdRange span(RowIdRange other) {
    return new RowIdRange(
        first.compareTo(other.first) <= 0 ? first : other.first, RowId.max(last, other.last));
  }
}
