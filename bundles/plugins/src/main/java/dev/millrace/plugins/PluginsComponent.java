package dev.millrace.plugins;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.store.InputException;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.api.subscribe.SubscriberProperties;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.Plugins;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;

/** Offers the bundle sets, the plug-ins directory and the converters as one service. */
@Component(immediate = true)
public final class PluginsComponent implements Plugins {
  private static final String CONFIGURATION_ADMIN = "configuration";

  /** For plug-ins that use Arrow Java's vectors, or connect with the SDK. */
  private static final String LIBRARIES = "libraries";

  private static final Comparator<ServiceReference<?>> BEST_FIRST =
      Comparator.comparing(
              (ServiceReference<?> found) ->
                  found.getProperty(Constants.SERVICE_RANKING) instanceof Integer rank ? rank : 0)
          .thenComparing(found -> (Long) found.getProperty(Constants.SERVICE_ID))
          .reversed();

  @Reference(
      cardinality = ReferenceCardinality.OPTIONAL,
      policy = ReferencePolicy.DYNAMIC,
      service = LoggerFactory.class)
  volatile @Nullable Logger log;

  private final BundleContext context;
  private final BundleSets sets;
  private final Map<ServiceReference<DataframeConverter>, DataframeConverter> converters =
      new ConcurrentHashMap<>();

  private final Map<ServiceReference<RecordingImporter>, RecordingImporter> importers =
      new ConcurrentHashMap<>();

  /**
   * A file that names the watched directory, so that watching resumes if this bundle is restarted.
   */
  private final Path note;

  private volatile @Nullable PluginDirectory watched;

  @Activate
  public PluginsComponent(BundleContext context) throws IOException, InterruptedException {
    this.context = context;
    this.sets = new BundleSets(context);
    this.note = requireNonNull(context.getDataFile("directory")).toPath();
    if (Files.exists(note)) {
      watch(Path.of(Files.readString(note)));
    }
  }

  @Deactivate
  void deactivate() {
    Optional.ofNullable(watched).ifPresent(PluginDirectory::close);
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  void addConverter(DataframeConverter converter, ServiceReference<DataframeConverter> reference) {
    converters.put(reference, converter);
  }

  void removeConverter(ServiceReference<DataframeConverter> reference) {
    converters.remove(reference);
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  void addImporter(RecordingImporter importer, ServiceReference<RecordingImporter> reference) {
    importers.put(reference, importer);
  }

  void removeImporter(ServiceReference<RecordingImporter> reference) {
    importers.remove(reference);
  }

  @Override
  public boolean has(String set) {
    return sets.has(set);
  }

  @Override
  public List<String> named(String kind) {
    return sets.named(kind);
  }

  @Override
  public void start(String set) {
    sets.start(set);
  }

  @Override
  public void prepare(String set) {
    sets.prepare(set);
  }

  @Override
  public void configure(String id, Map<String, Object> properties) {
    start(CONFIGURATION_ADMIN);
    try (Configurations configurations = new Configurations(context)) {
      configurations.set(id, properties);
    } catch (IOException e) {
      throw new InputException("the configuration " + id, InputException.describe(e));
    }
  }

  @Override
  public Path shippedDirectory() {
    return sets.plugins();
  }

  @Override
  public synchronized void watch(Path directory) throws InterruptedException {
    if (watched == null) {
      start(LIBRARIES);
      start(CONFIGURATION_ADMIN);
      watched =
          new PluginDirectory(
              directory,
              context,
              message -> Optional.ofNullable(log).ifPresent(target -> target.warn(message)));
      try {
        Files.writeString(note, directory.toString());
      } catch (IOException e) {
        throw new InputException(note.toString(), InputException.describe(e));
      }
    }
  }

  @Override
  public Map<String, String> problems() {
    return Optional.ofNullable(watched)
        .<Map<String, String>>map(PluginDirectory::problems)
        .orElse(Map.of());
  }

  private Converters finder() {
    return new Converters(() -> bestFirst(converters), sets);
  }

  private static <T> List<T> bestFirst(Map<ServiceReference<T>, T> services) {
    return services.entrySet().stream()
        .sorted(Map.Entry.comparingByKey(BEST_FIRST))
        .map(Map.Entry::getValue)
        .toList();
  }

  @Override
  public Map<String, String> converters() {
    return finder().states();
  }

  @Override
  public DataframeConverter converter(String name) {
    return finder().named(name);
  }

  @Override
  public @Nullable DataframeConverter converterFor(
      ByteBuffer head, String fileName, Consumer<String> warnings) {
    return finder().choose(head, fileName, warnings);
  }

  @Override
  public Map<String, String> importers() {
    Map<String, String> states = new TreeMap<>();
    sets.named(IMPORTER).forEach(name -> states.put(name, "available"));
    importers
        .values()
        .forEach(importer -> states.put(new GuardedImporter(importer).name(), "running"));
    return states;
  }

  @Override
  public @Nullable RecordingImporter importer(
      Predicate<RecordingImporter> test, boolean start, Consumer<String> warnings) {
    Set<RecordingImporter> asked = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Iterator<String> unstarted = (start ? sets.named(IMPORTER) : List.<String>of()).iterator();
        ;
        sets.start(IMPORTER + unstarted.next())) {
      for (RecordingImporter plugin : bestFirst(importers)) {
        GuardedImporter importer = new GuardedImporter(plugin);
        try {
          if (asked.add(plugin) && test.test(importer)) {
            return importer;
          }
        } catch (RuntimeException | Error e) {
          warnings.accept(
              "the importer '"
                  + importer.name()
                  + "' is skipped, since it failed: "
                  + GuardedConverter.describe(e));
        }
      }
      if (!unstarted.hasNext()) {
        return null;
      }
    }
  }

  @Override
  public void restartSubscriber(String name) throws InterruptedException {
    ServiceComponentRuntime runtime = JarInstaller.runtime(context);
    for (ComponentDescriptionDTO component : runtime.getComponentDescriptionDTOs()) {
      if (List.of(component.serviceInterfaces).contains(StoreSubscriber.class.getName())
          && runtime.getComponentConfigurationDTOs(component).stream()
              .anyMatch(
                  instance ->
                      name.equals(
                          instance.properties.getOrDefault(
                              SubscriberProperties.PREFIX_ + "name",
                              component.implementationClass)))) {
        runtime.disableComponent(component).getFailure();
        runtime.enableComponent(component).getFailure();
        return;
      }
    }
    throw new HubException(
        "the subscriber '"
            + name
            + "' cannot be restarted, since no OSGi component declares that name; replace its jar to start it again",
        true);
  }
}
