package dev.millrace.cli;

import dev.millrace.internal.hub.Plugins;
import dev.millrace.internal.inputs.InputPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine.ParameterException;

/**
 * Checks the path of a command's output: its extension must not promise another format, and it must
 * not be one of the inputs.
 */
final class OutputPaths {
  /** Extensions by which other programs pick a reader. Any other, such as tmp, promises nothing. */
  private static final Set<String> FORMATS =
      Set.of(
          ("rrd rbl mcap bag db3 csv tsv tab json jsonl ndjson parquet pq arrow arrows feather ipc"
                  + " orc avro xls xlsx ods h5 hdf5 mat npy npz pkl db sqlite duckdb xml yaml yml"
                  + " html pdf svg png jpg jpeg gif mp4 jfr zip tar tgz gz bz2 xz zst lz4")
              .split(" "));

  private OutputPaths() {}

  /** For a command that writes Rerun's format. */
  static void requireRecording(Path output, Function<String, ParameterException> misuse) {
    require(
        output,
        Set.of("rrd", "rbl"),
        "the output is a Rerun recording; name it .rrd, or write a table with `millrace query`",
        misuse);
  }

  /**
   * Fails if the extension is that of a known format, and none of these.
   *
   * @param actual says what the output is, and what to do
   */
  static void require(
      Path output, Set<String> own, String actual, Function<String, ParameterException> misuse) {
    String name = String.valueOf(output.getFileName());
    String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    if (name.contains(".") && FORMATS.contains(extension) && !own.contains(extension)) {
      throw misuse.apply(output + " is named as a ." + extension + " file, but " + actual);
    }
  }

  static boolean isStandardOutput(Path file) {
    return Set.of("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1").contains(file.toString());
  }

  /** Fails if writing the output would destroy an input. */
  static void requireApart(
      List<Path> files, Path output, Function<String, ParameterException> misuse)
      throws IOException {
    if (isAmong(output, files)) {
      throw misuse.apply("the result would replace its own input, " + output);
    }
  }

  /** As {@link #requireApart}, for a command that also reads the files within a folder. */
  static void requireApartFromFolders(
      List<Path> inputs, Path output, Plugins plugins, Function<String, ParameterException> misuse)
      throws IOException {
    requireApart(
        Files.exists(output) ? InputPaths.filesRead(inputs, plugins) : List.of(), output, misuse);
  }

  /**
   * Whether writing the output would replace one of the inputs, or a file that is read from a
   * folder among them.
   */
  static boolean replacesInput(List<Path> inputs, Path output, Plugins plugins) throws IOException {
    return !isStandardOutput(output) && isAmong(output, InputPaths.filesRead(inputs, plugins));
  }

  /** Compares the files themselves, so a link or another spelling of the path counts too. */
  private static boolean isAmong(Path output, List<Path> files) throws IOException {
    for (Path file : files) {
      if (Files.isRegularFile(file) && Files.exists(output) && Files.isSameFile(file, output)) {
        return true;
      }
    }
    return false;
  }
}
