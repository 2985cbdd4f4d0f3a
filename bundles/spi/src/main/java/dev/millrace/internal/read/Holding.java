package dev.millrace.internal.read;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Horizon;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The data that one {@link Shelf} has of one recording.
 *
 * @param parts oldest first. Any of them may have static cells that newer ones have replaced.
 * @param lost what the shelf once had and has deleted
 * @param version equal for two holdings that have the same content; null if that is not known
 */
public record Holding(
    List<ChunkSource> parts, Repeats repeats, Horizon lost, @Nullable Object version) {
  /** Whether the parts may have a temporal cell more than once. */
  public enum Repeats {
    NONE,
    POSSIBLE
  }

  /**
   * The version of a holding whose files compaction never rewrites. The chunks of such files keep
   * their ids, so a reading can hand out keys to them directly.
   */
  public record OfFiles(List<Object> identities) {}

  public Holding {
    parts = List.copyOf(parts);
  }

  public static Holding of(ChunkSource only, Repeats repeats) {
    return new Holding(List.of(only), repeats, only.horizon(), null);
  }
}
