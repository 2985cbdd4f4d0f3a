package dev.millrace.internal.journal;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.internal.read.Shelf;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/** The service that reads data directories. */
@ProviderType
public interface Journals {

  /**
   * Opens a directory as it is now, although a hub may be writing to it.
   *
   * @throws InputException if it is no data directory
   */
  DataDirectory read(Path directory, DamagePolicy onDamage);

  /**
   * Offers the recordings of a directory, each as it is when it is taken. A hub may be writing to
   * it.
   *
   * @throws InputException if it is no data directory
   */
  Shelf shelf(Path directory, DamagePolicy onDamage);

  /**
   * Makes a directory a copy of a hub's, with as little copying as it can. Until that is complete,
   * the directory is the copy that it was.
   */
  Backup.Result backUp(Backup source, Path directory) throws InterruptedException;
}
