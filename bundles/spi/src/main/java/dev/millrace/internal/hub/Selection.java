package dev.millrace.internal.hub;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of some recordings, as a user names it. Whatever is null or empty leaves nothing out.
 *
 * @param recording its id, or {@code APPLICATION/ID}
 * @param contents the rules of an {@link dev.millrace.chunk.EntityFilter}
 * @param index the timeline that the two times are on
 */
public record Selection(
    @Nullable String recording,
    List<String> contents,
    @Nullable String index,
    @Nullable String from,
    @Nullable String to) {
  public static final Selection ALL = new Selection(null, List.of(), null, null, null);

  public Selection {
    contents = List.copyOf(contents);
  }
}
