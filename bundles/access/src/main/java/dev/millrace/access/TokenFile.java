package dev.millrace.access;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.millrace.api.store.InputException;
import dev.millrace.internal.hub.Tokens;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The file in a data directory that holds the list of tokens and the key that signs them.
 *
 * @param key in hex
 */
record TokenFile(String key, List<Tokens.Entry> tokens) {
  static final String NAME = "tokens.json";

  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .typeFactory(TypeFactory.createDefaultInstance())
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(SerializationFeature.INDENT_OUTPUT)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .build();

  TokenFile {
    tokens = List.copyOf(tokens);
    if (!key.matches("[0-9a-f]{64}")) {
      throw new IllegalArgumentException("the key is not 64 hex digits");
    }
  }

  /** An empty list with a new key. */
  static TokenFile fresh() {
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    return new TokenFile(HexFormat.of().formatHex(random), List.of());
  }

  byte[] secret() {
    return HexFormat.of().parseHex(key);
  }

  static TokenFile read(Path directory) {
    Path file = directory.resolve(NAME);
    try {
      return Optional.ofNullable(JSON.readValue(Files.readAllBytes(file), TokenFile.class))
          .orElseThrow(() -> damaged(file));
    } catch (NoSuchFileException e) {
      return fresh();
    } catch (JacksonException e) {
      throw damaged(file);
    } catch (IOException e) {
      throw new InputException(file.toString(), InputException.describe(e));
    }
  }

  /** Leaves out the parser's own message, which could quote the key. */
  private static InputException damaged(Path file) {
    return new InputException(
        file.toString(),
        "the list of tokens is damaged; restore the file, or delete it and create the tokens again");
  }

  /**
   * Replaces the file atomically with one that only the directory's owner can read. A lock file
   * makes concurrent processes take turns.
   */
  static TokenFile change(Path directory, UnaryOperator<TokenFile> change) {
    try {
      Files.createDirectories(directory);
      Path lockFile = directory.resolve("tokens.lock");
      try (FileChannel lock =
          FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        // Closing the channel releases it.
        lock.lock();
        SecretFiles.giveToOwner(lockFile, directory);
        TokenFile changed = change.apply(read(directory));
        SecretFiles.replace(directory, NAME, JSON.writeValueAsBytes(changed));
        return changed;
      }
    } catch (IOException e) {
      throw new InputException(
          directory.toString(), "the tokens cannot be changed: " + InputException.describe(e));
    }
  }
}
