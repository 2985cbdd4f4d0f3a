package dev.millrace.internal.hub;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.read.RecordingSummary;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.Horizon;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.text.TimeText;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A recording or blueprint, as {@code list} shows it.
 *
 * @param rows all its rows, in memory or on disk, each counted once
 * @param timelines each timeline's type, by its name
 * @param horizon per timeline, the greatest time that has left memory, as text
 * @param startTime in nanoseconds since 1970, like {@code endTime}
 * @param live whether a writer is connected to it
 * @param lostEntities how many entities were removed from memory entirely
 * @param deleted per timeline, the greatest time that was deleted for good, as text
 */
public record StoreStatus(
    String kind,
    String applicationId,
    String recordingId,
    long entities,
    long rows,
    long memoryRows,
    long memoryBytes,
    long diskRows,
    Map<String, String> timelines,
    Map<String, String> horizon,
    long lostEntities,
    Map<String, String> deleted,
    long sizeBytes,
    @Nullable String name,
    @Nullable Long startTime,
    @Nullable Long endTime,
    boolean live,
    Map<String, Object> properties) {

  public StoreId id() {
    return new StoreId(
        StoreId.Kind.valueOf(kind.toUpperCase(Locale.ROOT)), applicationId, recordingId);
  }

  /** Null unless both its start and its end are known. */
  public @Nullable Duration duration() {
    return startTime == null || endTime == null
        ? null
        : Duration.ofNanos(endTime).minusNanos(startTime);
  }

  /** Null for a time after the year 2262, which does not fit in a long. */
  private static @Nullable Long nanos(@Nullable Instant time) {
    return time == null || time.getEpochSecond() >= Long.MAX_VALUE / 1_000_000_000
        ? null
        : time.getEpochSecond() * 1_000_000_000 + time.getNano();
  }

  /**
   * Describes a recording.
   *
   * @param memory the part of the recording that is in memory, if any
   * @param writtenRows the rows that were written to disk, including static rows that newer ones
   *     have replaced
   */
  public static StoreStatus of(
      RecordingSummary whole, @Nullable StoreView memory, long writtenRows, boolean live) {
    long memoryRows = 0;
    for (EntityPath entity : memory == null ? List.<EntityPath>of() : memory.entities()) {
      memoryRows +=
          requireNonNull(memory).chunks(entity).stream().mapToLong(ChunkHandle::rowCount).sum();
    }
    Map<String, String> timelines = new LinkedHashMap<>();
    whole
        .ranges()
        .keySet()
        .forEach(timeline -> timelines.putIfAbsent(timeline.name(), timeline.type().toString()));
    Horizon left = memory == null ? Horizon.NONE : memory.horizon();
    StoreId id = whole.id();
    return new StoreStatus(
        id.kind().toString(),
        id.applicationId(),
        id.recordingId(),
        whole.entities(),
        whole.rows(),
        memoryRows,
        memory == null ? 0 : memory.bytes(),
        Math.min(writtenRows, whole.rows()),
        timelines,
        times(whole, left),
        left.lostEntities(),
        times(whole, whole.lost()),
        whole.bytes(),
        whole.name(),
        nanos(whole.startTime()),
        nanos(whole.endTime()),
        live,
        whole.properties());
  }

  private static Map<String, String> times(RecordingSummary whole, Horizon horizon) {
    Map<String, String> times = new TreeMap<>();
    for (Timeline timeline : whole.ranges().keySet()) {
      Long time = horizon.times().get(timeline.name());
      if (time != null) {
        times.putIfAbsent(timeline.name(), TimeText.format(timeline.type(), time));
      }
    }
    return times;
  }
}
