package dev.millrace.internal.hub;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.osgi.framework.BundleContext;

/**
 * Remembers the port that the system chose for a server, so that clients find it again after its
 * bundle is restarted.
 */
public final class StickyPort {
  private final File note;

  public StickyPort(BundleContext context) {
    note = requireNonNull(context.getDataFile("port"));
  }

  /** The remembered port, or the given one if none is remembered. */
  public int orElse(int port) {
    try {
      return note.exists() ? Integer.parseInt(Files.readString(note.toPath())) : port;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void note(int port) {
    try {
      Files.writeString(note.toPath(), Integer.toString(port));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
