package dev.millrace.internal.hub;

import org.jspecify.annotations.Nullable;

/**
 * A range of times as users write it: by its ends, or by its middle and its width. A time that
 * begins with + counts from the recording's start.
 */
public record Span(
    @Nullable String from, @Nullable String to, @Nullable String around, @Nullable String window) {
  public static final Span ALL = between(null, null);

  public static Span between(@Nullable String from, @Nullable String to) {
    return new Span(from, to, null, null);
  }
}
