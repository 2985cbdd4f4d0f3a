package dev.millrace.api.importer;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import java.io.IOException;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An input that an importer is reading. Millrace decodes the batches on all cores, so do little in
 * {@link #next} and leave the work to {@link MessageBatch#decode}.
 *
 * <p>Derive each row's id from the input alone, and not from the clock. The store recognises a row
 * by its id, so importing the same input again then adds nothing.
 */
@ConsumerType
public interface Import extends MessageSource, AutoCloseable {
  /** Called after the last batch was decoded, or once the remaining batches are not wanted. */
  @Override
  default void close() throws IOException {}
}
