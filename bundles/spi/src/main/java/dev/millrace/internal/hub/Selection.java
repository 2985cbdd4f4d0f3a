package dev.millrace.internal.hub;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A part of some recordings, as a user names it. A field that is null or empty does not restrict
 * the selection.
 *
 * @param contents the rules of an {@link dev.millrace.chunk.EntityFilter}
 * @param index the timeline that the span is on
 */
public record Selection(
    RecordingChoice choice, List<String> contents, @Nullable String index, Span span) {
  public static final Selection ALL = new Selection(RecordingChoice.ALL, List.of(), null, Span.ALL);

  public Selection {
    requireNonNull(choice, "choice");
    requireNonNull(span, "span");
    contents = List.copyOf(contents);
  }

  /**
   * The warning that an export leaves out the kept tables, since an .rrd file cannot hold them.
   * There is none if the user chose particular recordings, and so does not expect tables.
   */
  public Optional<String> noteOnTables(Set<String> kept) {
    return kept.isEmpty() || !choice.equals(RecordingChoice.ALL)
        ? Optional.empty()
        : Optional.of(
            "an .rrd file holds no kept tables, so these are left out: "
                + kept.stream().limit(10).collect(Collectors.joining(", "))
                + (kept.size() > 10 ? " and more" : "")
                + "; `millrace backup` copies them too");
  }
}
