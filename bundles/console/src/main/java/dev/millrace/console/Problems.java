package dev.millrace.console;

import dev.millrace.internal.text.Ellipsis;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.osgi.service.log.LogEntry;
import org.osgi.service.log.LogLevel;
import org.osgi.service.log.LogListener;
import org.osgi.service.log.LogReaderService;

/**
 * The last warnings and errors in the Log service, from Millrace's bundles and from plug-ins. Any
 * thread may use it.
 */
final class Problems implements LogListener, AutoCloseable {
  private static final int KEPT = 50;
  private static final int MAX_CHARS = 2000;

  /** The time is in seconds since 1970. The source is empty for Millrace itself. */
  record Problem(long number, double time, String source, String text) {}

  private final LogReaderService reader;
  private final NavigableMap<Long, Problem> kept = new TreeMap<>();

  Problems(LogReaderService reader) {
    this.reader = reader;
    reader.addLogListener(this);
    Collections.list(reader.getLog()).forEach(this::logged);
  }

  @Override
  public synchronized void logged(LogEntry entry) {
    String bundle =
        entry.getBundle() == null ? "" : String.valueOf(entry.getBundle().getSymbolicName());
    // Jetty and the framework report each client that hangs up.
    if ((entry.getLogLevel() == LogLevel.WARN || entry.getLogLevel() == LogLevel.ERROR)
        && !bundle.startsWith("org.apache.felix")) {
      String text =
          entry.getMessage()
              + (entry.getException() == null ? "" : ": " + entry.getException().getMessage());
      kept.put(
          entry.getSequence(),
          new Problem(
              entry.getSequence(),
              (double) entry.getTime() / 1e3,
              bundle.startsWith("dev.millrace.") ? "" : bundle,
              Ellipsis.cut(text, MAX_CHARS)));
      if (kept.size() > KEPT) {
        kept.pollFirstEntry();
      }
    }
  }

  /** The newest first. */
  synchronized List<Problem> list() {
    return List.copyOf(kept.descendingMap().values());
  }

  @Override
  public void close() {
    reader.removeLogListener(this);
  }
}
