package dev.millrace.bag.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.InputException;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definitions of ROS 2 messages that a bag does not carry: those in the user's folders, and
 * then the common ones.
 */
final class MessageFolders {
  private static final int MAX_DEPTH = 8;

  private final Map<String, Path> files = new HashMap<>();

  /** A file {@code PACKAGE/msg/NAME.msg} may lie anywhere in a folder. */
  MessageFolders(List<Path> folders) {
    for (Path folder : folders) {
      try (Stream<Path> all =
          Files.walk(
              folder.toAbsolutePath().normalize(), MAX_DEPTH, FileVisitOption.FOLLOW_LINKS)) {
        all.filter(file -> file.toString().endsWith(".msg") && file.getNameCount() > 2)
            .sorted()
            .forEach(
                file -> {
                  int last = file.getNameCount() - 1;
                  Path owner =
                      file.getName(
                          last - (file.getName(last - 1).toString().equals("msg") ? 2 : 1));
                  files.putIfAbsent(
                      owner + "/msg/" + file.getName(last).toString().replaceFirst("\\.msg$", ""),
                      file);
                });
      } catch (IOException e) {
        throw unreadable(folder, e);
      } catch (UncheckedIOException e) {
        throw unreadable(folder, requireNonNull(e.getCause()));
      }
    }
  }

  private static MalformedDataException unreadable(Path path, IOException cause) {
    return new MalformedDataException("‹msg-path› " + path + ": " + InputException.describe(cause));
  }

  /** The text of a .msg file; null if the type is unknown. */
  @Nullable String definitionOf(String type) {
    Path file = files.get(type);
    try {
      if (file != null) {
        return new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
      }
      Properties common = new Properties();
      try (InputStream in =
          requireNonNull(MessageFolders.class.getResourceAsStream("common-types.properties"))) {
        common.load(in);
      }
      String fields = common.getProperty(type.replace("/msg/", "/"));
      return fields == null ? null : fields.replace(',', '\n');
    } catch (IOException e) {
      throw unreadable(Objects.requireNonNullElse(file, Path.of(type)), e);
    }
  }
}
