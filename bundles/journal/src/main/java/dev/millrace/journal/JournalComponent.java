package dev.millrace.journal;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.internal.journal.Backup;
import dev.millrace.internal.journal.DataDirectory;
import dev.millrace.internal.journal.Journals;
import dev.millrace.internal.read.Shelf;
import dev.millrace.journal.directory.BackupDirectory;
import dev.millrace.journal.directory.DirectoryReader;
import dev.millrace.journal.directory.DirectoryShelf;
import dev.millrace.journal.directory.Disk;
import dev.millrace.journal.directory.Folder;
import java.nio.file.Path;
import org.osgi.service.component.annotations.Component;

/** Offers the reading of data directories as a service. */
@Component
public final class JournalComponent implements Journals {

  @Override
  public DataDirectory read(Path directory, DamagePolicy onDamage) {
    return DirectoryReader.open(Folder.of(directory), onDamage);
  }

  @Override
  public Shelf shelf(Path directory, DamagePolicy onDamage) {
    return new DirectoryShelf(Folder.of(directory), onDamage);
  }

  @Override
  public Backup.Result backUp(Backup source, Path directory) throws InterruptedException {
    return BackupDirectory.update(directory, source, Disk.REAL);
  }
}
