package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreFullException;
import dev.millrace.cli.output.Terminal;
import dev.millrace.dataframe.ConversionException;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.ParameterException;

/**
 * Loads the files that {@code serve} was given, except those that an earlier start has put into the
 * journal.
 */
record StartupFiles(Loader loader, Hub hub, Services services, Terminal terminal) {
  /** Loads one file. A file that cannot be read is reported, and the hub goes on. */
  void load(Path file) throws IOException, InterruptedException {
    Hub.FileLoad once = Files.isRegularFile(file) ? hub.load(identify(file)) : null;
    try {
      if (once != null && once.isInJournal()) {
        terminal.tell(
            file + " is in the journal from an earlier start; `millrace send` loads it again.");
        return;
      }
      terminal.tell(
          "Loaded "
              + file
              + ": "
              + Units.count(
                  loader
                      .ingest(file, services, terminal, once == null ? hub::ingest : once::ingest)
                      .rows(),
                  "new row")
              + ".");
    } catch (InputException | ConversionException | ParameterException e) {
      terminal.error(String.valueOf(e.getMessage()));
    } catch (HubException | StoreFullException | OutOfMemoryError e) {
      terminal.error(
          file
              + ": "
              + (e instanceof HubException
                  ? e.getMessage()
                  : "its messages are too large for this --memory-limit"));
    }
  }

  /**
   * The text by which the journal knows a file that it has loaded before. A table that is read with
   * other options gives other rows.
   */
  private String identify(Path file) throws IOException {
    String options =
        file.toString().endsWith(".rrd") ? "" : loader.given().text(loader.tables.names());
    return Files.size(file)
        + " "
        + Files.getLastModifiedTime(file)
        + " "
        + file.toRealPath().toUri()
        + (options.isEmpty() ? "" : " " + URLEncoder.encode(options, UTF_8));
  }
}
