package dev.millrace.internal.query;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.read.RecordingProperties;
import dev.millrace.query.QueryException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the recordings that a {@link RecordingChoice} means. Each method throws a {@link
 * QueryException} for a choice that is wrong.
 */
public final class Chooser {
  private static final Comparator<RecordingSummary> NEWEST_FIRST =
      Comparator.comparing((RecordingSummary one) -> one.id().isBlueprint())
          .thenComparing(
              one ->
                  one.id().isBlueprint() || one.startTime() == null ? Instant.MIN : one.startTime(),
              Comparator.reverseOrder());

  private Chooser() {}

  /**
   * Returns the chosen ids, in the order in which they first appeared. A blueprint is included only
   * if it is named exactly.
   */
  public static List<StoreId> ids(RecordingChoice choice, Recordings recordings) {
    List<StoreId> named = named(choice, recordings.ids());
    return choice.filters()
        ? filtered(choice, named, recordings).stream().map(RecordingSummary::id).toList()
        : named;
  }

  /** Like {@link #ids}, but fails if no recording is chosen. */
  public static List<StoreId> atLeastOne(RecordingChoice choice, Recordings recordings) {
    List<StoreId> ids = ids(choice, recordings);
    if (ids.isEmpty()) {
      throw new UnknownNameException(
          "no recording is among those chosen; `millrace list` shows them all");
    }
    return ids;
  }

  /**
   * Summarises the chosen recordings, newest first. If the choice is "all", the blueprints follow.
   */
  public static List<RecordingSummary> list(RecordingChoice choice, Recordings recordings) {
    return (choice.equals(RecordingChoice.ALL)
            ? recordings.list()
            : filtered(choice, named(choice, recordings.ids()), recordings))
        .stream().sorted(NEWEST_FIRST).toList();
  }

  /** The paths of all their entities, in order. */
  public static List<String> entities(RecordingChoice choice, Recordings recordings) {
    Set<EntityPath> all = new TreeSet<>();
    for (StoreId id : ids(choice, recordings)) {
      try (Reading recording = recordings.open(id, DamagePolicy.skip(problem -> {}))) {
        all.addAll(recording == null ? List.of() : recording.entities());
      }
    }
    return all.stream().map(EntityPath::toString).toList();
  }

  private static List<StoreId> named(RecordingChoice choice, List<StoreId> stores) {
    List<StoreId> recordings = stores.stream().filter(store -> !store.isBlueprint()).toList();
    Set<StoreId> found = new HashSet<>();
    for (String name : choice.names()) {
      List<StoreId> exact = stores.stream().filter(store -> store.isNamed(name)).toList();
      if (exact.isEmpty() && !name.contains("*")) {
        throw new UnknownNameException(
            "unknown recording '"
                + name
                + "'; "
                + QueryException.describe(
                    "recording", recordings.stream().map(StoreId::toString).toList()));
      }
      found.addAll(
          exact.isEmpty()
              ? recordings.stream().filter(store -> fits(name, store)).toList()
              : exact);
    }
    return choice.names().isEmpty() ? recordings : stores.stream().filter(found::contains).toList();
  }

  /** Whether a pattern fits a store's id, or its APPLICATION/ID. */
  public static boolean fits(String pattern, StoreId store) {
    return fits(pattern, store.recordingId()) || fits(pattern, store.toString());
  }

  private static boolean fits(String pattern, String text) {
    String[] pieces = pattern.split("\\*", -1);
    int at = text.startsWith(pieces[0]) ? pieces[0].length() : -1;
    for (int i = 1; at >= 0 && i < pieces.length - 1; i++) {
      at = text.indexOf(pieces[i], at);
      at += at < 0 ? 0 : pieces[i].length();
    }
    String last = pieces[pieces.length - 1];
    return pieces.length == 1
        ? pattern.equals(text)
        : at >= 0 && at <= text.length() - last.length() && text.endsWith(last);
  }

  private static List<RecordingSummary> filtered(
      RecordingChoice choice, List<StoreId> named, Recordings recordings) {
    Map<String, List<String>> wanted = new HashMap<>();
    for (String pair : choice.properties()) {
      wanted.computeIfAbsent(Tags.keyOf(pair), unused -> new ArrayList<>()).add(Tags.valueOf(pair));
    }
    Instant since = choice.since() == null ? Instant.MIN : moment("‹since›", choice.since());
    Instant until = choice.until() == null ? Instant.MAX : moment("‹until›", choice.until());
    if (since.isAfter(until)) {
      throw new QueryException("‹since› " + choice.since() + " is after ‹until› " + choice.until());
    }
    return recordings.list(named).stream()
        .filter(
            one ->
                one.startTime() == null
                    ? choice.since() == null && choice.until() == null
                    : !one.startTime().isBefore(since) && !one.startTime().isAfter(until))
        .filter(
            one ->
                wanted.entrySet().stream()
                    .allMatch(
                        key ->
                            key.getValue().stream()
                                .anyMatch(
                                    text ->
                                        has(
                                            key.getKey().equals(RecordingProperties.NAME)
                                                ? one.name()
                                                : one.properties().get(key.getKey()),
                                            text))))
        .toList();
  }

  private static boolean has(@Nullable Object value, String text) {
    if (value instanceof List<?> items) {
      return items.stream().anyMatch(item -> has(item, text));
    } else if (value instanceof Number number) {
      try {
        return new BigDecimal(text).compareTo(new BigDecimal(number.toString())) == 0;
      } catch (NumberFormatException noNumber) {
        return false;
      }
    }
    return value != null
        && (value instanceof Boolean
            ? text.equalsIgnoreCase(value.toString())
            : text.equals(value));
  }

  /** A date, or an age. A bare number could be either, and is refused. */
  private static Instant moment(String option, String text) {
    try {
      if (text.matches("\\d{4}-.*")) {
        return Instant.EPOCH.plusNanos(TimeText.parse(TimeType.TIMESTAMP, text));
      } else if (text.matches("\\d{1,4}w")) {
        return Instant.now().minus(Duration.ofDays(7 * Long.parseLong(text.replace("w", ""))));
      } else if (text.matches("\\d.*\\p{L}")) {
        return Instant.now().minusNanos(TimeText.parse(TimeType.DURATION, text));
      }
    } catch (MalformedDataException e) {
      throw noMoment(option, text);
    }
    throw noMoment(option, text);
  }

  private static QueryException noMoment(String option, String text) {
    return new QueryException(
        option
            + " is an age such as 90m, 12h, 7d or 2w, or a date such as 2025-06-01 or 2025-06-01T12:00+02:00, not '"
            + text
            + "'");
  }

  /** The error for rules that match no entity in any of these recordings. */
  public static QueryException noEntityIn(List<?> recordings) {
    return new QueryException(
        "‹contents› matches no entity of "
            + (recordings.size() == 1 ? recordings.get(0) : "any of the recordings")
            + "; write PATH/** to include the entities below PATH");
  }
}
