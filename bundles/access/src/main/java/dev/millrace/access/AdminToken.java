package dev.millrace.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.store.InputException;
import dev.millrace.internal.hub.HubAdmin;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;

/**
 * The hub's built-in token with the role admin. It is a file in the data directory that only its
 * owner can read, so it stays the same across restarts.
 */
final class AdminToken {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rw-------");

  final String text;

  private AdminToken(String token) {
    this.text = token;
  }

  /**
   * Reads the directory's token. If the file is missing, or other users could read it, a new token
   * replaces it.
   */
  static AdminToken in(Path directory) {
    Path file = directory.resolve(HubAdmin.TOKEN_FILE);
    boolean posix = file.getFileSystem().supportedFileAttributeViews().contains("posix");
    try {
      Files.createDirectories(directory);
      boolean secret =
          Files.isRegularFile(file)
              && (!posix || OWNER_ONLY.containsAll(Files.getPosixFilePermissions(file)));
      String token = secret ? new String(Files.readAllBytes(file), ISO_8859_1).strip() : "";
      if (!token.matches("[!-~]{16,}")) {
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        token = HexFormat.of().formatHex(random);
        SecretFiles.replace(directory, HubAdmin.TOKEN_FILE, (token + "\n").getBytes(UTF_8));
      }
      return new AdminToken(token);
    } catch (IOException e) {
      throw new InputException(
          directory.toString(),
          "cannot be the data directory: "
              + (e instanceof FileAlreadyExistsException
                  ? "it is a file"
                  : InputException.describe(e)));
    }
  }

  boolean is(String given) {
    return MessageDigest.isEqual(text.getBytes(UTF_8), given.getBytes(UTF_8));
  }
}
