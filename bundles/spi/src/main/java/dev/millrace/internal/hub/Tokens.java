package dev.millrace.internal.hub;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that creates and revokes the tokens of a data directory. A hub that runs on that
 * directory notices each change within a moment.
 */
@ProviderType
public interface Tokens {
  /**
   * What is known of a token. The token itself is not kept.
   *
   * @param expires in seconds since 1970, like {@code created}; null if the token never expires
   * @param revokedBy the user of the hub's machine who revoked the token; null while it is not
   *     revoked
   */
  record Entry(
      String name,
      String id,
      Role role,
      long created,
      @Nullable Long expires,
      String createdBy,
      @Nullable String revokedBy) {
    /** Refuses the values that a damaged list of tokens could have. */
    public Entry {
      requireNonNull(name, "name");
      requireNonNull(id, "id");
      requireNonNull(role, "role");
      ChronoField.EPOCH_DAY.checkValidValue(created / 86_400);
      ChronoField.EPOCH_DAY.checkValidValue(expires == null ? 0 : expires / 86_400);
    }

    /** "valid", "expired" or "revoked". */
    public String state() {
      return revokedBy != null
          ? "revoked"
          : expires != null && Instant.now().getEpochSecond() >= expires ? "expired" : "valid";
    }
  }

  /**
   * Creates a token, and returns its text.
   *
   * @param hosts the host names by which the token's user reaches the hub. Rerun's clients send a
   *     token only to hosts that it lists. An empty list means this machine's names and addresses.
   */
  String create(
      Path directory, String name, Role role, @Nullable Duration lifetime, List<String> hosts);

  List<Entry> list(Path directory);

  void revoke(Path directory, String name);
}
