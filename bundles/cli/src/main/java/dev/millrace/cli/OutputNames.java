package dev.millrace.cli;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine.ParameterException;

/** Refuses an output whose extension promises a format that the command does not write. */
final class OutputNames {
  /** Extensions by which other programs pick a reader. Any other, such as tmp, promises nothing. */
  private static final Set<String> FORMATS =
      Set.of(
          ("rrd rbl mcap bag db3 csv tsv tab json jsonl ndjson parquet pq arrow arrows feather ipc"
                  + " orc avro xls xlsx ods h5 hdf5 mat npy npz pkl db sqlite duckdb xml yaml yml"
                  + " html pdf svg png jpg jpeg gif mp4 jfr zip tar tgz gz bz2 xz zst lz4")
              .split(" "));

  private OutputNames() {}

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
}
