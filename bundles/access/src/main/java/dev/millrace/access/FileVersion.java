package dev.millrace.access;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/**
 * A file's attributes, which show cheaply whether it was changed, replaced or made readable. They
 * are null for a file that cannot be found.
 */
record FileVersion(
    @Nullable Object key, @Nullable FileTime modified, @Nullable Long bytes, boolean readable) {
  static FileVersion of(Path file) {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      return new FileVersion(
          found.fileKey(), found.lastModifiedTime(), found.size(), Files.isReadable(file));
    } catch (IOException missing) {
      return new FileVersion(null, null, null, false);
    }
  }
}
