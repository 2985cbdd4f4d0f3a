package dev.millrace.internal.ingest;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ConsumerType;

/** A service that reads one format of file. */
@ConsumerType
public interface RecordingFormat {
  /**
   * Starts reading. The caller closes the bytes when it is done.
   *
   * @param warnings told, on the reading thread, of damage that loses no complete message, such as
   *     a truncated end
   */
  MessageSource open(ByteSource bytes, Consumer<InputException> warnings);
}
