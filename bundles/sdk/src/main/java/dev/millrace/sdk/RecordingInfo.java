package dev.millrace.sdk;

import dev.millrace.chunk.archetype.Archetype;
import dev.millrace.chunk.archetype.Archetypes;
import java.time.Instant;

/** A recording's own properties, which are static data of {@code /__properties}. */
public final class RecordingInfo extends Typed<RecordingInfo> {

  /** With no field set, for changing only some. */
  public RecordingInfo() {}

  @Override
  Archetype archetype() {
    return Archetypes.RECORDING_INFO;
  }

  public static RecordingInfo named(String name) {
    return new RecordingInfo().one("name", name);
  }

  public static RecordingInfo startedAt(Instant time) {
    return new RecordingInfo()
        .one("start_time", TimeContext.nanos("start_time", time.getEpochSecond(), time.getNano()));
  }
}
