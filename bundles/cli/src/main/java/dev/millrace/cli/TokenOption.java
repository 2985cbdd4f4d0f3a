package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.api.store.InputException;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command finds the hub's admin token. */
final class TokenOption {

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description =
          "The hub's data directory, from which to read the file admin-token. Default: the"
              + " token in the environment variable "
              + Access.VARIABLE
              + ", or else, for a hub on this machine, the file in "
              + StorageOptions.DEFAULT_DIRECTORY
              + ".")
  @Nullable Path directory;

  String read(HubClient hub) {
    String token = directory == null ? System.getenv(Access.VARIABLE) : null;
    Path file =
        Objects.requireNonNullElse(directory, Path.of(StorageOptions.DEFAULT_DIRECTORY))
            .resolve(HubAdmin.TOKEN_FILE);
    String problem = "";
    if ((token == null || token.isBlank()) && (directory != null || hub.isLocal())) {
      try {
        token = new String(Files.readAllBytes(file), ISO_8859_1);
      } catch (IOException e) {
        problem = " (" + file + ": " + InputException.describe(e) + ")";
      }
    }
    if (token == null || !token.strip().matches("[!-~]+")) {
      throw new HubException(
          "changing the hub needs its admin token"
              + problem
              + "; give the hub's --data-dir, or set "
              + Access.VARIABLE,
          true);
    }
    return token.strip();
  }
}
