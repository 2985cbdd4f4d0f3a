package dev.millrace.spark.read;

import dev.millrace.api.store.StoreId;
import java.io.Serializable;

/** A {@link StoreId} that can travel between Spark's processes. */
record RecordingKey(String application, String recording) implements Serializable {
  static RecordingKey of(StoreId id) {
    return new RecordingKey(id.applicationId(), id.recordingId());
  }

  StoreId id() {
    return StoreId.recording(application, recording);
  }
}
