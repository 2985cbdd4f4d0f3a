package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import java.time.Instant;

/**
 * The name and start time of a recording. They are stored as static data of the entity {@code
 * /__properties}.
 */
public final class RecordingInfo extends Typed<RecordingInfo> {

  /**
   * Creates an instance with no field set. Logging it updates only the fields that you then set.
   */
  public RecordingInfo() {}

  @Override
  Archetype archetype() {
    return Archetypes.RECORDING_INFO;
  }

  /** The name that a viewer shows for the recording. {@link Recording#setName} logs this. */
  public static RecordingInfo named(String name) {
    return new RecordingInfo().one("name", name);
  }

  /** The time at which the recording began. Opening a recording logs this with the current time. */
  public static RecordingInfo startedAt(Instant time) {
    return new RecordingInfo()
        .one("start_time", TimeContext.nanos("start_time", time.getEpochSecond(), time.getNano()));
  }
}
