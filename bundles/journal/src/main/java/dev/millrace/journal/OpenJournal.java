package dev.millrace.journal;

import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.log.Activation;
import dev.millrace.journal.directory.Disk;
import java.nio.file.Path;
import java.time.Duration;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/**
 * Opens the data directory that its configuration names, and offers it as the {@link Journal}
 * service.
 */
@Component(
    configurationPid = Journal.CONFIGURATION,
    configurationPolicy = ConfigurationPolicy.REQUIRE,
    service = {})
@Designate(ocd = OpenJournal.Settings.class)
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=dev.millrace.internal.journal.Journal")
public final class OpenJournal {
  private static final Duration CLOSE_DEADLINE = Duration.ofSeconds(8);

  /** The journal's configuration. */
  @ObjectClassDefinition(
      name = "Millrace journal",
      description = "Keeps every row of a hub on disk.")
  public @interface Settings {
    @AttributeDefinition(description = "The data directory, which is made if need be.")
    String directory();

    @AttributeDefinition(
        description = "The hub's memory limit in bytes, by which the journal sizes its buffers.")
    long memory_limit();

    @AttributeDefinition(
        description = "The most bytes that the journal may take; 0 for half of the free space.")
    long disk_limit() default 0;

    @AttributeDefinition(
        description = "At the disk limit, whether writers wait or the oldest data is deleted.")
    JournalSettings.WhenFull when_full() default JournalSettings.WhenFull.WAIT;

    @AttributeDefinition(
        description =
            "The size in bytes at which a segment is closed; 0 for one that suits both limits.")
    long segment_size() default 0;

    @AttributeDefinition(description = "Whether the journal is forwarded to another hub.")
    boolean forwarded() default false;
  }

  private final Journal journal;
  private final ServiceRegistration<Journal> service;

  @Activate
  public OpenJournal(
      BundleContext context, Settings given, @Reference(service = LoggerFactory.class) Logger log)
      throws Exception {
    JournalSettings settings =
        new JournalSettings(
            Path.of(given.directory()),
            given.disk_limit(),
            given.when_full(),
            given.segment_size(),
            new MemoryBudget(given.memory_limit()),
            given.forwarded());
    journal = Activation.logged(log, () -> DiskJournal.open(settings, Disk.REAL, log::warn));
    service = context.registerService(Journal.class, journal, null);
  }

  /** The hub stops first, and with it the writers. */
  @Deactivate
  void deactivate() {
    service.unregister();
    journal.close(CLOSE_DEADLINE);
  }
}
