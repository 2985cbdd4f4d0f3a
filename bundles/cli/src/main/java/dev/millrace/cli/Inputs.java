package dev.millrace.cli;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.TableListener;
import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.inputs.Input;
import dev.millrace.internal.inputs.InputPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks and opens the files that a command reads. */
final class Inputs {
  static final String DESCRIPTION =
      "An .rrd or .rbl file, a folder of .rrd files, a hub's data directory, a table such as CSV or"
          + " Parquet, an MCAP file or ROS bag, a pipe, or - for standard input.";

  /** For the commands that do not look into folders of recordings. */
  static final String DESCRIPTION_WITHOUT_FOLDERS =
      "An .rrd or .rbl file, a hub's data directory, a table such as CSV or Parquet, an MCAP file"
          + " or ROS bag, a pipe, or - for standard input.";

  private Inputs() {}

  /** The URL of the hub that was given in place of files; null if they are files. */
  static @Nullable String url(List<Path> files) {
    return files.size() == 1
            && HubAccess.isUrl(files.get(0).toString())
            && !Files.exists(files.get(0))
        ? files.get(0).toString().replaceFirst(":/", "://")
        : null;
  }

  /**
   * The total size of the files, or 0 if any input is a stream or a directory. A file that cannot
   * be opened fails here, before any is read.
   */
  static long totalBytes(List<Path> files) throws IOException {
    long total = 0;
    boolean known = true;
    for (Path file : files) {
      if (InputPaths.isStandardInput(file) || isSpecial(file)) {
        known = false;
      } else {
        try (ByteSource bytes = open(file)) {
          total += bytes.size();
        }
      }
    }
    return known ? total : 0;
  }

  /** Whether the path exists and is not a regular file, such as a pipe, a device or a directory. */
  static boolean isSpecial(Path file) {
    return Files.exists(file) && !Files.isRegularFile(file);
  }

  static ByteSource open(Path file) {
    refuseUrl(file);
    return InputPaths.open(file);
  }

  private static void refuseUrl(Path file) {
    if (HubAccess.isUrl(file.toString()) && !Files.exists(file)) {
      throw new InputException(
          file.toString().replaceFirst(":/", "://"),
          "this command reads files, and cannot read from a hub here; `millrace export URL -o FILE` saves a hub's recordings as a file");
    }
  }

  static Input read(Path file, TableOptions options, Services services, Terminal terminal) {
    refuseUrl(file);
    return Input.of(file, options, services.plugins(), terminal::warn);
  }

  /**
   * A listener that prints a table reader's notes and warnings, and leaves bad rows to a policy.
   */
  static TableListener listener(Terminal terminal, DamagePolicy badRows) {
    return new TableListener(
        terminal::note, warning -> terminal.warn(String.valueOf(warning.getMessage())), badRows);
  }
}
