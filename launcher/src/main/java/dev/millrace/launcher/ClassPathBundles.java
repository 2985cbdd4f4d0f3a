package dev.millrace.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.Constants;
import org.osgi.framework.connect.ConnectContent;
import org.osgi.framework.connect.ConnectModule;
import org.osgi.framework.connect.ModuleConnector;

/**
 * Connects the bundles whose jars are on the JVM's class path, by OSGi Connect. Felix resolves and
 * starts them like any other, but takes their classes from the JVM's own loader, which has them in
 * its archive together with their lambdas. Such a bundle's code cannot be replaced, so bin/millrace
 * puts bundles there only for commands that load no plug-ins and open no shell.
 */
final class ClassPathBundles implements ModuleConnector {
  private static final String SUFFIX = ".headers";

  /** By the location of the bundle. */
  private final Map<String, Map<String, String>> headers = new LinkedHashMap<>();

  private @Nullable String systemPackages;

  /**
   * Reads the list of bundles from the jar that the JVM was started with. The plain launcher's jar
   * lists none.
   */
  ClassPathBundles(Path home) throws IOException {
    try (ZipFile started = new ZipFile(System.getProperty("java.class.path"))) {
      for (ZipEntry entry : Collections.list(started.entries())) {
        String name = entry.getName();
        if (name.equals("system-packages")) {
          systemPackages = new String(started.getInputStream(entry).readAllBytes(), UTF_8);
        } else if (name.endsWith(SUFFIX)) {
          Map<String, String> own = new HashMap<>();
          for (String line :
              new String(started.getInputStream(entry).readAllBytes(), UTF_8).split("\n", 0)) {
            int colon = line.indexOf(':');
            own.put(line.substring(0, colon), line.substring(colon + 2));
          }
          Path jar =
              home.resolve("bundles").resolve(name.substring(0, name.length() - SUFFIX.length()));
          headers.put(jar.toUri().toString(), own);
        }
      }
    }
  }

  boolean isEmpty() {
    return headers.isEmpty();
  }

  /** Adds what the framework and the bundle sets need to know. */
  void addTo(Map<String, Object> settings) {
    if (systemPackages != null) {
      settings.put(Constants.FRAMEWORK_SYSTEMPACKAGES, systemPackages);
      settings.put("millrace.connected", String.join(" ", headers.keySet()));
    }
  }

  /**
   * Whether a jar is on the class path and has nothing to start. It is installed when a bundle from
   * elsewhere needs it.
   */
  boolean isLibrary(Path jar) {
    Map<String, String> own = headers.get(jar.toUri().toString());
    return own != null
        && !own.containsKey(Constants.BUNDLE_ACTIVATOR)
        && !own.containsKey("Service-Component");
  }

  Collection<Map<String, String>> headers() {
    return headers.values();
  }

  /**
   * Where to install a jar from, so that it is connected if it can be, and otherwise read where it
   * lies.
   */
  String locationOf(Path jar) {
    String uri = jar.toUri().toString();
    return headers.containsKey(uri) ? uri : "reference:" + uri;
  }

  @Override
  public void initialize(File storage, Map<String, String> configuration) {}

  @Override
  public Optional<BundleActivator> newBundleActivator() {
    return Optional.empty();
  }

  @Override
  public Optional<ConnectModule> connect(String location) {
    Map<String, String> own = headers.get(location);
    return own == null
        ? Optional.empty()
        : Optional.of(new Content(new File(URI.create(location)), own));
  }

  /**
   * A bundle's jar. It is opened on first use, since most bundles are never asked for an entry, and
   * then stays open, as it does for the class loader.
   */
  private static final class Content implements ConnectModule, ConnectContent {
    private final File file;
    private final Map<String, String> headers;
    private @Nullable ZipFile jar;

    Content(File file, Map<String, String> headers) {
      this.file = file;
      this.headers = headers;
    }

    private synchronized ZipFile jar() {
      try {
        jar = jar != null ? jar : new ZipFile(file);
        return jar;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public ConnectContent getContent() {
      return this;
    }

    @Override
    public Optional<Map<String, String>> getHeaders() {
      return Optional.of(headers);
    }

    /**
     * Lists the entries other than classes. Declarative Services searches this list for each
     * component, so it is kept short, and the JVM loads the classes anyway.
     */
    @Override
    public Iterable<String> getEntries() {
      List<String> names = new ArrayList<>();
      for (ZipEntry entry : Collections.list(jar().entries())) {
        if (!entry.getName().endsWith(".class")) {
          names.add(entry.getName());
        }
      }
      return names;
    }

    @Override
    public Optional<ConnectEntry> getEntry(String name) {
      ZipEntry entry = jar().getEntry(name);
      return entry == null ? Optional.empty() : Optional.of(new Entry(jar(), entry));
    }

    @Override
    public Optional<ClassLoader> getClassLoader() {
      return Optional.of(ClassLoader.getSystemClassLoader());
    }

    @Override
    public void open() {}

    @Override
    public void close() {}
  }

  private record Entry(ZipFile jar, ZipEntry entry) implements ConnectContent.ConnectEntry {
    @Override
    public String getName() {
      return entry.getName();
    }

    @Override
    public long getContentLength() {
      return entry.getSize();
    }

    @Override
    public long getLastModified() {
      return 0;
    }

    @Override
    public InputStream getInputStream() throws IOException {
      return jar.getInputStream(entry);
    }
  }
}
