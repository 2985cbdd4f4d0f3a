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
  /** What users call it. */
  String name();

  /** Whether a file that begins like this is in its format. It is shown up to 64 KiB. */
  boolean recognises(ByteBuffer head);

  /** Whether a folder is one recording in its format. */
  default boolean recognisesFolder(Path folder) {
    return false;
  }

  /**
   * The names of the options that it takes. Millrace refuses an option that no input of a command
   * takes.
   */
  default Set<String> options() {
    return Set.of();
  }

  /**
   * Starts reading. The bytes have a size and are not gzipped, and the caller closes them.
   *
   * @throws InputException if the input is damaged, or an option's value is wrong
   */
  Import open(ByteSource bytes, ImportRequest request) throws IOException;

  /** Likewise, for a folder that it has recognised. */
  default Import openFolder(Path folder, ImportRequest request) throws IOException {
    throw new InputException(folder.toString(), "the importer '" + name() + "' reads no folders");
  }
}
