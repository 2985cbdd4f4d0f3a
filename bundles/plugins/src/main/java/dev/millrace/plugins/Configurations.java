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
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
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
 * Turns .cfg files into configurations. {@code a.cfg} has the id a, and {@code a~b.cfg} is instance
 * b of factory a.
 */
final class Configurations {
  private static final String BARRIER = "millrace.barrier";

  private final ConfigurationAdmin admin;
  private final ServiceRegistration<ConfigurationListener> listener;
  private final Semaphore barriersPassed = new Semaphore(0);

  /** Sets one configuration. Configuration Admin must be running. */
  static void set(BundleContext context, String id, Map<String, Object> properties)
      throws IOException {
    ServiceReference<ConfigurationAdmin> admin =
        context.getServiceReference(ConfigurationAdmin.class);
    try {
      context
          .getService(admin)
          .getConfiguration(id, "?")
          .update(FrameworkUtil.asDictionary(properties));
    } finally {
      context.ungetService(admin);
    }
  }

  /** Configuration Admin must be running. */
  Configurations(BundleContext context) {
    admin = context.getService(context.getServiceReference(ConfigurationAdmin.class));
    listener =
        context.registerService(
            ConfigurationListener.class,
            event -> barriersPassed.release(BARRIER.equals(event.getPid()) ? 1 : 0),
            null);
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

  /**
   * Waits until the changes so far have been delivered, which happens in order on another thread.
   */
  @SuppressWarnings("JdkObsolete")
  void settle() throws IOException, InterruptedException {
    barriersPassed.drainPermits();
    admin.getConfiguration(BARRIER, "?").update(new Hashtable<>());
    if (!barriersPassed.tryAcquire(10, TimeUnit.SECONDS)) {
      throw new IOException("a component is still busy with its new configuration");
    }
  }

  void close() {
    listener.unregister();
  }
}
