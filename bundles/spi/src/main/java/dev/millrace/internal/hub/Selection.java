package dev.millrace.internal.hub;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of some recordings, as a user names it. Whatever is null or empty leaves nothing out.
 *
 * @param contents the rules of an {@link dev.millrace.chunk.EntityFilter}
 * @param index the timeline that the span is on
 */
public record Selection(
    RecordingChoice choice, List<String> contents, @Nullable String index, Span span) {
  public static final Selection ALL = new Selection(RecordingChoice.ALL, List.of(), null, Span.ALL);

  public Selection {
    contents = List.copyOf(contents);
  }
}
