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
   * Installs a bundle set without starting it, so that other bundles can use its packages. If a
   * bundle names a class in its Millrace-Warm-Up header, an instance is made in the background, so
   * that a second core loads its classes early.
   */
  void prepare(String set);

  /**
   * Sets a configuration, and returns when the components of running bundles have taken it. A
   * component that starts afterwards is activated with it.
   */
  void configure(String id, Map<String, Object> properties);

  /** The distribution's own directory of plug-ins. */
  Path shippedDirectory();

  /**
   * Installs the plug-ins in a directory, and from then on follows the changes to its files. Later
   * calls do nothing.
   */
  void watch(Path directory) throws InterruptedException;

  /** What is wrong with each faulty plug-in, by its file name. */
  Map<String, String> problems();

  /** By name, whether each converter is "running", "failed" or "available". */
  Map<String, String> converters();

  /**
   * Returns a converter, and starts it if necessary. Any exception that it throws is wrapped in an
   * error that names it.
   */
  DataframeConverter converter(String name);

  /**
   * Like {@link #converter}, but picks the converter by a file's first bytes and name. Returns null
   * if none accepts the file. A converter that fails to answer is skipped, with a warning.
   */
  @Nullable DataframeConverter converterFor(
      ByteBuffer head, String fileName, Consumer<String> warnings);

  /** By name, whether each importer is "running" or "available". */
  Map<String, String> importers();

  /**
   * Returns the first importer that passes a test, or null if none does. Any exception that it
   * throws is wrapped in an error that names it.
   *
   * @param start whether to start Millrace's own importers, one by one, if no running importer
   *     passes
   */
  @Nullable RecordingImporter importer(
      Predicate<RecordingImporter> test, boolean start, Consumer<String> warnings);

  /** Replaces a subscriber with a new instance, which starts with empty state. */
  void restartSubscriber(String name) throws InterruptedException;
}
