package dev.millrace.internal.hub;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that makes and revokes the tokens of a data directory. A hub that runs there follows
 * within a moment.
 */
@ProviderType
public interface Tokens {
  /**
   * What is known of a token. The token itself is not kept.
   *
   * @param expires in seconds since 1970, as the other time is; null for never
   * @param revokedBy null while it is not revoked. Like {@code createdBy}, it is a user of the
   *     hub's machine.
   */
  record Entry(
      String name,
      String id,
      Role role,
      long created,
      @Nullable Long expires,
      String createdBy,
      @Nullable String revokedBy) {
    /** "valid", "expired" or "revoked". */
    public String state() {
      return revokedBy != null
          ? "revoked"
          : expires != null && Instant.now().getEpochSecond() >= expires ? "expired" : "valid";
    }
  }

  /**
   * Returns the new token.
   *
   * @param hosts the names by which its user reaches the hub, since Rerun's clients send a token to
   *     no other; empty for this machine's own
   */
  String create(
      Path directory, String name, Role role, @Nullable Duration lifetime, List<String> hosts);

  List<Entry> list(Path directory);

  void revoke(Path directory, String name);
}
