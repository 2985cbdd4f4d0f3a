package dev.millrace.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.text.Printable;
import dev.millrace.internal.log.Log;
import dev.millrace.internal.text.SettingNames;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * A command's output streams. Results go to standard output, and everything else to standard error.
 */
public final class Terminal implements Log {
  private final OutputStream out;
  private final Writer text;
  private final PrintWriter err;
  private final boolean outIsScreen;
  private final boolean errIsScreen;
  private boolean statusShown;
  private boolean stamped;

  public Terminal(OutputStream out, OutputStream err, boolean outIsScreen, boolean errIsScreen) {
    this.out = new BufferedOutputStream(out, 1 << 16);
    this.text = new BufferedWriter(new OutputStreamWriter(this.out, UTF_8));
    this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8));
    this.outIsScreen = outIsScreen;
    this.errIsScreen = errIsScreen;
  }

  /** The process's own streams. Java cannot tell which are terminals, so the start script says. */
  public static Terminal system() {
    return new Terminal(
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        Boolean.getBoolean("millrace.stdout.terminal"),
        Boolean.getBoolean("millrace.stderr.terminal"));
  }

  public OutputStream bytes() {
    return out;
  }

  public Writer text() {
    return text;
  }

  public PrintWriter errors() {
    return err;
  }

  public boolean outIsScreen() {
    return outIsScreen;
  }

  public boolean errIsScreen() {
    return errIsScreen;
  }

  /** Writes one line of a result, with any control characters in it escaped. */
  public void println(String line) throws IOException {
    text.write(Printable.of(line));
    text.write('\n');
  }

  @Override
  public void warn(String message) {
    tell("warning: " + message);
  }

  public void note(String message) {
    tell("note: " + message);
  }

  public void error(String message) {
    tell("error: " + message);
  }

  /** Writes one line to standard error, with any control characters in it escaped. */
  public synchronized void tell(String line) {
    status("");
    err.print(
        (stamped
                ? Instant.now().truncatedTo(ChronoUnit.SECONDS)
                    + (line.matches("(?s)(warning|error|note): .*") ? " " : " info: ")
                : "")
            + Printable.of(SettingNames.spelled(line, "--"))
            + "\n");
    err.flush();
  }

  /** Shows a line that the next one replaces. An empty one removes it. */
  public synchronized void status(String line) {
    if (errIsScreen && (statusShown || !line.isEmpty())) {
      err.print("\r" + Printable.of(line) + "\033[K");
      err.flush();
      statusShown = !line.isEmpty();
    }
  }

  /**
   * From now on, each line on standard error begins with the time and a level, as a server's log
   * does.
   */
  public synchronized void stampLines() {
    stamped = true;
  }
}
