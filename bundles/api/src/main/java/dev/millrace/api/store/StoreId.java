package dev.millrace.api.store;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Names a recording or a blueprint. All three parts make its identity. */
public record StoreId(Kind kind, String applicationId, String recordingId) {
  /** What a store holds. */
  public enum Kind {
    RECORDING,
    BLUEPRINT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static StoreId recording(String applicationId, String recordingId) {
    return new StoreId(Kind.RECORDING, applicationId, recordingId);
  }

  /** The recording that users mean by {@code APPLICATION/ID}, or by one name for both. */
  public static StoreId named(String name) {
    int slash = name.indexOf('/');
    return recording(slash < 0 ? name : name.substring(0, slash), name.substring(slash + 1));
  }

  public boolean isBlueprint() {
    return kind == Kind.BLUEPRINT;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof StoreId that
            && kind == that.kind
            && recordingId.equals(that.recordingId)
            && applicationId.equals(that.applicationId));
  }

  @Override
  public int hashCode() {
    return recordingId.hashCode() * 31 + applicationId.hashCode();
  }

  @Override
  public String toString() {
    return applicationId + "/" + recordingId;
  }

  /** Whether users mean it by this name: its recording id, or {@code APPLICATION/ID}. */
  public boolean isNamed(String name) {
    return recordingId.equals(name) || toString().equals(name);
  }
}
