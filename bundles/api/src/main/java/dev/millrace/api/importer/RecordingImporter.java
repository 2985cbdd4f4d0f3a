package dev.millrace.api.importer;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A service that turns a file or a folder in another format into the messages of a recording. Any
 * thread may call it.
 */
@ConsumerType
public interface RecordingImporter {
  /** The name by which users know this importer. */
  String name();

  /** Whether a file is in this importer's format, judging by up to 64 KiB from the file's start. */
  boolean recognises(ByteBuffer head);

  /** Whether a folder holds one recording in this importer's format. */
  default boolean recognisesFolder(Path folder) {
    return false;
  }

  /**
   * The names of the options that this importer takes. Millrace refuses an option if none of a
   * command's inputs takes it.
   */
  default Set<String> options() {
    return Set.of();
  }

  /**
   * Starts reading a file. The source has a known size, and is never gzipped. The caller closes the
   * source.
   *
   * @throws InputException if the input is damaged, or an option's value is wrong
   */
  Import open(ByteSource bytes, ImportRequest request) throws IOException;

  /** Starts reading a folder that {@link #recognisesFolder} has accepted. */
  default Import openFolder(Path folder, ImportRequest request) throws IOException {
    throw new InputException(folder.toString(), "the importer '" + name() + "' reads no folders");
  }
}
