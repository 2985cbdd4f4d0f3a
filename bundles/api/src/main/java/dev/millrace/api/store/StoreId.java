package dev.millrace.api.store;

import dev.millrace.chunk.error.MalformedDataException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Identifies a recording or a blueprint. Two ids are equal only if all three parts are.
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

  /**
   * Returns the id of a recording.
   *
   * @throws MalformedDataException if the application id is empty
   */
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
   * Parses a recording's name as users write it: {@code APPLICATION/ID}, or a single word that
   * serves as both parts.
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
    // Numbered runs have neighbouring hashes, which make a search of a Set.copyOf linear.
    return recordingId.hashCode() * 0x9E3779B9 + applicationId.hashCode();
  }

  @Override
  public String toString() {
    return applicationId + "/" + recordingId;
  }

  /**
   * Whether a name that a user gave refers to this store. The name may be the recording id alone,
   * or {@code APPLICATION/ID}.
   */
  public boolean isNamed(String name) {
    return recordingId.equals(name) || toString().equals(name);
  }
}
