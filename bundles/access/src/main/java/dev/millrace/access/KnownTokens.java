package dev.millrace.access;

import dev.millrace.api.store.InputException;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Tokens;
import dev.millrace.internal.log.Log;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A running hub's view of its {@link TokenFile}, which logs each change. Any thread may use it. */
final class KnownTokens {
  private final Path directory;
  private final Consumer<String> actions;
  private final Log problems;
  private FileVersion version;
  private boolean failed;
  private byte[] secret = {};
  private Map<String, Tokens.Entry> byId = Map.of();

  KnownTokens(Path directory, Consumer<String> actions, Log problems) {
    this.directory = directory;
    this.actions = actions;
    this.problems = problems;
    version = FileVersion.of(directory.resolve(TokenFile.NAME));
    if (version.bytes() != null) {
      take(TokenFile.read(directory));
    }
  }

  private void take(TokenFile file) {
    secret = file.secret();
    byId =
        file.tokens().stream()
            .collect(Collectors.toMap(Tokens.Entry::id, entry -> entry, (first, second) -> second));
  }

  /**
   * Reads the file again if it has changed. While it cannot be read, no token is accepted, since
   * any of them may have been revoked.
   */
  synchronized void refresh() {
    FileVersion now = FileVersion.of(directory.resolve(TokenFile.NAME));
    if (now.equals(version) && !failed) {
      return;
    }
    boolean news = !now.equals(version);
    version = now;
    Map<String, Tokens.Entry> before = byId;
    try {
      take(TokenFile.read(directory));
      failed = false;
    } catch (InputException e) {
      byId = Map.of();
      failed = true;
      if (news) {
        problems.warn(e.getMessage() + "; until it can be read, no token of that list is taken");
      }
    }
    for (Tokens.Entry entry : byId.values()) {
      Tokens.Entry old = before.get(entry.id());
      if (old == null) {
        actions.accept(
            "the local user "
                + entry.createdBy()
                + " created the token "
                + entry.name()
                + ", with the role "
                + entry.role());
      }
      if (entry.revokedBy() != null && (old == null || old.revokedBy() == null)) {
        actions.accept(
            "the local user " + entry.revokedBy() + " revoked the token " + entry.name());
      }
    }
  }

  /**
   * A token's id, or null unless this hub has signed it. The file is checked first, so a token
   * works as soon as the command that made it has ended.
   */
  @Nullable String idOf(String token) {
    byte[] key;
    synchronized (this) {
      refresh();
      key = secret;
    }
    return key.length == 0 ? null : Jwts.idOf(token, key);
  }

  /** Throws an {@link Access.Denial} unless the token is valid now. */
  synchronized Tokens.Entry require(String id) {
    Tokens.Entry entry = byId.get(id);
    if (entry == null) {
      throw new Access.Denial("the token is no longer on the hub's list", false);
    } else if (!entry.state().equals("valid")) {
      throw new Access.Denial(
          "the token "
              + entry.name()
              + (entry.revokedBy() != null ? " was revoked" : " has expired"),
          false);
    }
    return entry;
  }
}
