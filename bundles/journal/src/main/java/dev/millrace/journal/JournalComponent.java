package dev.millrace.journal;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.journal.DataDirectory;
import dev.millrace.api.journal.Journal;
import dev.millrace.api.journal.JournalSettings;
import dev.millrace.api.journal.Journals;
import dev.millrace.api.log.Log;
import dev.millrace.journal.directory.DirectoryReader;
import dev.millrace.journal.directory.Disk;
import java.nio.file.Path;
import org.osgi.service.component.annotations.Component;

/** Offers journals as a service. */
@Component
public final class JournalComponent implements Journals {
  @Override
  public Journal open(JournalSettings settings, Log log) {
    return DiskJournal.open(settings, Disk.REAL, log);
  }

  @Override
  public DataDirectory read(Path directory, DamagePolicy onDamage) {
    return DirectoryReader.open(directory, onDamage);
  }
}
