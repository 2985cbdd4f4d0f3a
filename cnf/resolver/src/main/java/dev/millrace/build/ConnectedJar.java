package dev.millrace.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import aQute.bnd.header.Attrs;
import aQute.bnd.header.Parameters;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;

/**
 * Writes the jar that starts the launcher with some bundles on the class path. It has an entry for
 * each of them, with the headers that the framework is to see, one to a line.
 *
 * <p>The requirements are left out. The resolver has just shown that the set meets them, and the
 * bundles share one class loader, so parsing and resolving them at every start would decide
 * nothing.
 */
final class ConnectedJar {
  private static final List<String> KEPT =
      List.of(
          "Bundle-ManifestVersion",
          "Bundle-SymbolicName",
          "Bundle-Version",
          "Bundle-Activator",
          "Export-Package",
          "Provide-Capability",
          "Service-Component",
          "Millrace-Warm-Up");

  private ConnectedJar() {}

  static void write(Path launcher, Path folder, List<String> bundles, Path output)
      throws IOException {
    Manifest manifest = manifestOf(launcher);
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            "millrace-launcher.jar ../bundles/" + String.join(" ../bundles/", bundles));
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(output), manifest)) {
      jar.putNextEntry(new ZipEntry("system-packages"));
      jar.write(systemPackages(folder).getBytes(UTF_8));
      for (String bundle : bundles) {
        jar.putNextEntry(new ZipEntry(bundle + ".headers"));
        Attributes headers = manifestOf(folder.resolve(bundle)).getMainAttributes();
        for (String name : KEPT) {
          String value = headers.getValue(name);
          if (value != null) {
            jar.write((name + ": " + withoutUses(value) + "\n").getBytes(UTF_8));
          }
        }
      }
    }
  }

  /**
   * What the framework has to export if only shipped bundles are installed. That is a fraction of
   * what it would.
   */
  private static String systemPackages(Path folder) throws IOException {
    Parameters offered =
        new Parameters(
            manifestOf(folder.resolve("org.apache.felix.framework.jar"))
                .getMainAttributes()
                .getValue("Export-Package"));
    for (Module module : ModuleLayer.boot().modules()) {
      module.getPackages().stream()
          .filter(module::isExported)
          .forEach(name -> offered.put(name, new Attrs()));
    }
    Parameters needed = new Parameters();
    for (File file : ResolveSets.files(folder, ".jar")) {
      Attributes headers = manifestOf(file.toPath()).getMainAttributes();
      for (String header : List.of("Import-Package", "DynamicImport-Package")) {
        new Parameters(Objects.requireNonNullElse(headers.getValue(header), ""))
            .keySet().stream()
                .filter(offered::containsKey)
                .forEach(name -> needed.put(name, offered.get(name)));
      }
    }
    return withoutUses(needed.toString());
  }

  private static Manifest manifestOf(Path file) throws IOException {
    try (JarFile jar = new JarFile(file.toFile())) {
      return jar.getManifest();
    }
  }

  /** These constraints are about the bundle's own imports, which the framework is not told of. */
  private static String withoutUses(String header) {
    Parameters clauses = new Parameters(header);
    for (Attrs clause : clauses.values()) {
      clause.remove("uses:");
    }
    return clauses.toString();
  }
}
