package dev.millrace.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.arrow.Utf8;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.cm.ConfigurationListener;

/**
 * Sets configurations, from a map or from a .cfg file. {@code a.cfg} has the id a, and {@code
 * a~b.cfg} is instance b of factory a.
 */
final class Configurations implements AutoCloseable {
  private static final AtomicLong BARRIERS = new AtomicLong();

  private final BundleContext context;
  private final ServiceReference<ConfigurationAdmin> reference;
  private final ConfigurationAdmin admin;

  /** Configuration Admin must be running. */
  Configurations(BundleContext context) {
    this.context = context;
    reference = context.getServiceReference(ConfigurationAdmin.class);
    admin = context.getService(reference);
  }

  /**
   * Sets one configuration, and waits until running bundles have taken it. There is no deadline,
   * since a component may take long to activate, as a large journal does.
   */
  void set(String id, Map<String, Object> properties) throws IOException {
    admin.getConfiguration(id, "?").update(FrameworkUtil.asDictionary(properties));
    delivery().join();
  }

  private Configuration configuration(Path file) throws IOException {
    String name = file.getFileName().toString();
    String id = name.substring(0, name.length() - ".cfg".length());
    int tilde = id.indexOf('~');
    return tilde < 0
        ? admin.getConfiguration(id, "?")
        : admin.getFactoryConfiguration(id.substring(0, tilde), id.substring(tilde + 1), "?");
  }

  /**
   * Reads lines of {@code key = value}, with comments after # or ;. Unlike in a Java properties
   * file a backslash is itself, as entity paths need.
   */
  @SuppressWarnings("JdkObsolete") // OSGi takes a Dictionary
  void update(Path file) throws IOException {
    Hashtable<String, Object> properties = new Hashtable<>();
    List<String> lines = text(Files.readAllBytes(file)).lines().map(String::strip).toList();
    Pattern setting = Pattern.compile("([^\\s=:]+)\\h*[=:]\\h*(\".*?\"|.*?)(?:\\h+#.*|\\h*)");
    for (int i = 0; i < lines.size(); i++) {
      Matcher line = setting.matcher(lines.get(i));
      if (lines.get(i).isEmpty() || "#;!".indexOf(lines.get(i).charAt(0)) >= 0) {
        continue;
      }
      if (!line.matches()) {
        throw new IOException("line " + (i + 1) + " is not 'key = value'");
      }
      String value = line.group(2);
      boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
      properties.put(line.group(1), quoted ? value.substring(1, value.length() - 1) : value);
    }
    try {
      configuration(file).update(properties);
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** As editors save it: UTF-8 or, with a byte order mark, UTF-16; failing that, Windows-1252. */
  private static String text(byte[] bytes) {
    if (bytes.length > 1 && (bytes[0] & 0xFE) == 0xFE && (bytes[1] & 0xFE) == 0xFE) {
      return new String(bytes, StandardCharsets.UTF_16);
    }
    String text =
        new String(
            bytes, Utf8.isValid(bytes, 0, bytes.length) ? UTF_8 : Charset.forName("windows-1252"));
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  void delete(Path file) throws IOException {
    configuration(file).delete();
  }

  /** Waits until the changes so far have been delivered, but not for a plug-in that hangs. */
  void settle() throws IOException, InterruptedException {
    try {
      delivery().get(10, TimeUnit.SECONDS);
    } catch (TimeoutException | ExecutionException e) {
      throw new IOException("a component is still busy with its new configuration", e);
    }
  }

  /**
   * Completes when the changes so far have been delivered. Another thread delivers changes in
   * order, so this makes one more change and listens for it.
   */
  private CompletableFuture<Void> delivery() throws IOException {
    String id = "millrace.barrier." + BARRIERS.incrementAndGet();
    CompletableFuture<Void> passed = new CompletableFuture<>();
    ServiceRegistration<ConfigurationListener> listener =
        context.registerService(
            ConfigurationListener.class,
            event -> {
              if (id.equals(event.getPid())) {
                passed.complete(null);
              }
            },
            null);
    Configuration barrier = admin.getConfiguration(id, "?");
    barrier.update(FrameworkUtil.asDictionary(Map.of()));
    barrier.delete();
    return passed.thenRun(listener::unregister);
  }

  @Override
  public void close() {
    context.ungetService(reference);
  }
}
