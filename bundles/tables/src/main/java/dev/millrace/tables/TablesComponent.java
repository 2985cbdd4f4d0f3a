package dev.millrace.tables;

import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.ingest.MemoryLimit;
import dev.millrace.internal.log.Activation;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/**
 * Loads the tables of the folder that its configuration names, and offers them as the {@link
 * TableStore} service.
 */
@Component(
    configurationPid = TableStore.CONFIGURATION,
    configurationPolicy = ConfigurationPolicy.REQUIRE,
    service = {})
@Designate(ocd = TablesComponent.Settings.class)
public final class TablesComponent {
  /** The tables' configuration. */
  @ObjectClassDefinition(
      name = "Millrace tables",
      description = "Keeps a hub's tables as they were sent.")
  public @interface Settings {
    @AttributeDefinition(
        description = "The folder of their files; empty to keep them in memory alone.")
    String directory() default "";

    @AttributeDefinition(
        description = "The hub's memory limit in bytes, of which tables may take an eighth.")
    long memory_limit();
  }

  private final ServiceRegistration<TableStore> service;
  private volatile @Nullable MemoryLimit memory;
  private volatile long bytes;

  @Activate
  public TablesComponent(
      BundleContext context, Settings given, @Reference(service = LoggerFactory.class) Logger log)
      throws Exception {
    TableFiles files =
        given.directory().isEmpty() ? null : new TableFiles(Path.of(given.directory()));
    TableStore tables =
        Activation.logged(
            log,
            () ->
                new KeptTables(
                    files,
                    new MemoryBudget(given.memory_limit()).tables(),
                    this::reserve,
                    log::warn));
    service = context.registerService(TableStore.class, tables, null);
  }

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  void setMemory(MemoryLimit limit) {
    memory = limit;
    reserve(bytes);
  }

  void unsetMemory(MemoryLimit limit) {
    if (limit.equals(memory)) {
      memory = null;
    }
  }

  private void reserve(long used) {
    bytes = used;
    Optional.ofNullable(memory).ifPresent(limit -> limit.reserve(used));
  }

  @Deactivate
  void deactivate() {
    service.unregister();
    reserve(0);
  }
}
