package dev.millrace.internal.health;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A part of the hub that can report whether it still works. Any thread may ask, and the answer must
 * come quickly.
 */
@FunctionalInterface
public interface Health {
  /** What is wrong, as a clause for the log and for {@code /healthz}; null while all is well. */
  @Nullable String problem();

  /** Reports the problem of the first part that has one. */
  static Health of(Health... parts) {
    return () ->
        Stream.of(parts).map(Health::problem).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
