package dev.millrace.internal.journal;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageSource;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The files of a data directory as they were when it was opened, without what was dropped. For one
 * thread.
 */
@ProviderType
public interface DataDirectory extends AutoCloseable {
  /**
   * One of its .rrd files.
   *
   * @param finished false if it has no footer yet, and may end inside a message
   */
  record File(ByteSource bytes, boolean finished) {}

  /** Oldest first. They may still hold stores that were dropped. */
  List<File> files();

  /** All its messages, in order. */
  MessageSource messages();

  @Override
  void close();
}
