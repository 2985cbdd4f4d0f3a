package dev.millrace.cli;

import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.internal.hub.Network;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.itests.FuzzedInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine;

/**
 * The fuzz targets for the configuration file and for the values of options. They are in this
 * package to reach the parsers.
 */
public final class FuzzedOptions {
  private FuzzedOptions() {}

  /** The file is parsed into a command, which is not run. */
  public static void config(byte[] input) throws IOException {
    Path file =
        Files.write(
            FuzzedInput.emptyFolder("config").resolve("hub.conf"), FuzzedInput.stretched(input));
    new ConfigFile(file, List.of()).command();
  }

  public static List<byte[]> configs() {
    return FuzzedInput.texts(
        "# A hub\nport = 9876\nmemory-limit = 1.5GiB # half\nretain = '30d'\ndata-dir = \"a b\"\ntrust = 10.1.0.0/16\ntrust = ::1\ndemo = false\n",
        "when-full = drop-oldest\ndisk-limit = 5GB\nstrategy = serial\ningest-time = true\nforward-to = rerun+http://127.0.0.1:1\n",
        "data-dir = \016a\017");
  }

  /** A letter that says which kind of value follows. None of the parsers looks a name up. */
  public static void value(byte[] input) {
    String text = FuzzedInput.text(input);
    String value = text.substring(Math.min(1, text.length()));
    try {
      if (text.startsWith("d")) {
        Duration time = new DurationConverter().convert(value);
        DurationConverter.text(time);
        // Retention and tokens count back and forward from now.
        if (!Instant.now().minus(time).isBefore(Instant.now().plus(time))) {
          throw new AssertionError(value + " gives " + time);
        }
      } else if (text.startsWith("s")) {
        SizeConverter.parse(value);
      } else if (text.startsWith("n")) {
        Network network = Network.parse(value);
        if (!network.contains(network.start())) {
          throw new AssertionError(network + " lacks its own first address");
        }
      } else {
        HubUrl.parse(value).isLoopback();
      }
    } catch (CommandLine.TypeConversionException typed) {
      throw new MalformedDataException(typed.getMessage());
    }
  }

  public static List<byte[]> values() {
    return FuzzedInput.texts(
        "d1h 30min",
        "d1.5y",
        "d\0169s\017",
        "s384KiB",
        "s1.5 tb",
        "n10.1.0.0/16",
        "nfe80::1/64",
        "n::ffff:10.0.0.1",
        "urerun+http://127.0.0.1:9876/proxy",
        "uhttps://[::1]");
  }
}
