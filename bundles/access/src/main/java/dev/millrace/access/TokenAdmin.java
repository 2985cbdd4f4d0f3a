package dev.millrace.access;

import dev.millrace.api.store.InputException;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.hub.Tokens;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Makes, lists and revokes tokens. */
@Component
public final class TokenAdmin implements Tokens {
  private static final String USER = System.getProperty("user.name", "?");

  @Override
  public String create(
      Path directory, String name, Role role, @Nullable Duration lifetime, List<String> hosts) {
    if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}._@-]{0,63}")
        || name.equals(HubAdmin.TOKEN_FILE)) {
      throw new HubException(
          "'" + name + "' cannot name a token; use up to 64 letters, digits and . _ @ -", true);
    }
    long now = Instant.now().getEpochSecond();
    Entry entry =
        new Entry(
            name,
            UUID.randomUUID().toString(),
            role,
            now,
            lifetime == null ? null : now + lifetime.toSeconds(),
            USER,
            null);
    TokenFile file =
        TokenFile.change(
            directory,
            old -> {
              List<Entry> entries = new ArrayList<>(old.tokens());
              entries.removeIf(
                  other -> other.name().equals(name) && !other.state().equals("valid"));
              if (entries.stream().anyMatch(other -> other.name().equals(name))) {
                throw new HubException(
                    "there is a token called '"
                        + name
                        + "' already; revoke it first, or choose another name",
                    true);
              }
              entries.add(entry);
              return new TokenFile(old.key(), entries);
            });
    return Jwts.sign(entry, hosts.isEmpty() ? ownHosts() : hosts, file.secret());
  }

  private static List<String> ownHosts() {
    Set<String> hosts = new LinkedHashSet<>(List.of("localhost", "127.0.0.1"));
    try {
      NetworkInterface.networkInterfaces()
          .flatMap(NetworkInterface::inetAddresses)
          .filter(Inet4Address.class::isInstance)
          .map(InetAddress::getHostAddress)
          .forEach(hosts::add);
      hosts.add(InetAddress.getLocalHost().getHostName().toLowerCase(Locale.ROOT));
    } catch (IOException unnamed) {
      // Then no client can reach the machine by its name either.
    }
    return List.copyOf(hosts);
  }

  @Override
  public List<Entry> list(Path directory) {
    if (!Files.isDirectory(directory)) {
      throw new InputException(
          directory.toString(), "there is no such directory; ‹data-dir› names the hub's");
    }
    return TokenFile.read(directory).tokens();
  }

  @Override
  public void revoke(Path directory, String name) {
    if (list(directory).stream().noneMatch(entry -> entry.name().equals(name))) {
      throw new HubException(
          "there is no token called '" + name + "'; `millrace token list` shows them", true);
    }
    TokenFile.change(
        directory,
        old ->
            new TokenFile(
                old.key(),
                old.tokens().stream()
                    .map(
                        entry ->
                            entry.name().equals(name) && entry.revokedBy() == null
                                ? new Entry(
                                    name,
                                    entry.id(),
                                    entry.role(),
                                    entry.created(),
                                    entry.expires(),
                                    entry.createdBy(),
                                    USER)
                                : entry)
                    .toList()));
  }
}
