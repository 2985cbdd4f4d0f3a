package dev.millrace.internal.hub;

import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.table.DataframeConverter;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that starts the distribution's bundles on demand, and installs plug-ins. Any thread
 * may use it.
 */
@ProviderType
public interface Plugins {
  String SUBSCRIBER = "subscriber:";
  String CONVERTER = "converter:";
  String IMPORTER = "importer:";
  String PROTOCOL = "protocol:";

  /** Whether the distribution has a bundle set of this name. */
  boolean has(String set);

  /** The names of the bundle sets of one kind, such as {@link #SUBSCRIBER}, without that prefix. */
  List<String> named(String kind);

  /** Starts a bundle set. This does nothing for bundles that are running, or for an unknown set. */
  void start(String set);

  /**
   * Installs a bundle set without starting it, so that others can use its packages. A second core
   * meanwhile makes an instance of the class that a bundle names in its header Millrace-Warm-Up, if
   * it has one.
   */
  void prepare(String set);

  /** Sets a configuration. A component that starts afterwards has it from the beginning. */
  void configure(String id, Map<String, Object> properties);

  /** The distribution's own directory of plug-ins. */
  Path shippedDirectory();

  /**
   * Installs a directory's plug-ins, and from then on follows its changes. Only the first call
   * counts.
   */
  void watch(Path directory) throws InterruptedException;

  /** By file name, what is wrong with a plug-in. */
  Map<String, String> problems();

  /** By name, whether each converter is "running", "failed" or "available". */
  Map<String, String> converters();

  /**
   * A converter, which is started if need be. Whatever it throws comes out as an error that names
   * it.
   */
  DataframeConverter converter(String name);

  /**
   * Likewise, the one for a file that begins with these bytes; null if none takes it. One that
   * fails is passed over, with a warning.
   */
  @Nullable DataframeConverter converterFor(
      ByteBuffer head, String fileName, Consumer<String> warnings);

  /** By name, whether each importer is "running" or "available". */
  Map<String, String> importers();

  /**
   * The first importer that passes a test; null if none does. Whatever it throws comes out as an
   * error that names it.
   *
   * @param start whether to start those that come with Millrace, one by one, if none that runs
   *     passes
   */
  @Nullable RecordingImporter importer(
      Predicate<RecordingImporter> test, boolean start, Consumer<String> warnings);

  /** Has the plug-in make a new instance of a subscriber, which starts afresh. */
  void restartSubscriber(String name) throws InterruptedException;
}
