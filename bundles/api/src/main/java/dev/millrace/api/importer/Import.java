package dev.millrace.api.importer;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import java.io.IOException;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * One input as it is being read. Millrace decodes its batches on all cores, so leave the work to
 * {@link MessageBatch#decode}.
 *
 * <p>Make each row's id from the input alone, and not from the clock. Importing the same input
 * again then changes nothing.
 */
@ConsumerType
public interface Import extends MessageSource, AutoCloseable {
  /** Called after the last batch was decoded, or once the rest is not wanted. */
  @Override
  default void close() throws IOException {}
}
