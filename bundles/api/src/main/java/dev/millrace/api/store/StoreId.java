package dev.millrace.api.store;

import dev.millrace.chunk.error.MalformedDataException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Names a recording or a blueprint. All three parts make its identity.
 *
 * <p>The application id is never empty, since that would disconnect Rerun's viewer. {@link
 * #recording} and {@link #named} refuse an empty one. The constructor, which also serves for ids
 * that are stored already, puts {@code unnamed_application} in its place.
 */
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

  public StoreId {
    applicationId = applicationId.isEmpty() ? "unnamed_application" : applicationId;
  }

  /** Fails with a {@link MalformedDataException} if the application id is empty. */
  public static StoreId recording(String applicationId, String recordingId) {
    if (applicationId.isEmpty()) {
      throw new MalformedDataException(
          "the application id is empty for recording '"
              + recordingId
              + "'; name it as APPLICATION/ID, or by one name for both");
    }
    return new StoreId(Kind.RECORDING, applicationId, recordingId);
  }

  /**
   * The recording that users mean by {@code APPLICATION/ID}, or by one name for both.
   *
   * @throws MalformedDataException if the name is empty or begins with a slash
   */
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
