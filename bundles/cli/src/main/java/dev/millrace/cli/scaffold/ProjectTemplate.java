package dev.millrace.cli.scaffold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The files of a new plug-in's project, as the installation's {@code plugin-kit} directory has
 * them: those in {@code common}, and those in the directory of the plug-in's kind.
 *
 * <p>In every file but the jars, {@code @name@} and {@code @package@} stand for the plug-in's name
 * and Java package. A Java file goes into that package, as a test if its name ends in "Test". Any
 * other file keeps its path.
 */
public final class ProjectTemplate {
  /** The content of each file, by its path within the template. */
  private final Map<String, byte[]> files;

  private ProjectTemplate(Map<String, byte[]> files) {
    this.files = files;
  }

  /**
   * Reads a template from an installation of Millrace.
   *
   * @throws InputException if the installation lacks it
   */
  public static ProjectTemplate read(Path home, PluginKind kind) {
    Map<String, byte[]> files = new TreeMap<>();
    for (String part : List.of("common", kind.toString())) {
      Path root = home.resolve("plugin-kit").resolve(part);
      try (Stream<Path> paths = Files.walk(root)) {
        for (Path file : paths.filter(Files::isRegularFile).toList()) {
          files.put(root.relativize(file).toString(), Files.readAllBytes(file));
        }
      } catch (IOException e) {
        throw new InputException(
            root.toString(), "cannot read the project template: " + InputException.describe(e));
      }
    }
    return new ProjectTemplate(files);
  }

  /**
   * Writes the project into a new directory. If that fails halfway, the directory is removed again.
   *
   * @throws java.nio.file.FileAlreadyExistsException if the directory exists, which is left as it
   *     is
   */
  public void write(PluginName name, Path directory) throws IOException {
    Files.createDirectory(directory);
    try {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        Path target = directory.resolve(targetPath(file.getKey(), name));
        Files.createDirectories(requireNonNull(target.getParent()));
        Files.write(
            target,
            file.getKey().endsWith(".jar") ? file.getValue() : filled(file.getValue(), name));
      }
    } catch (IOException e) {
      remove(directory);
      throw e;
    }
    // Where a file system has no permissions this fails, and `sh mvnw` still works.
    directory.resolve("mvnw").toFile().setExecutable(true, false);
  }

  private static String targetPath(String path, PluginName name) {
    if (!path.endsWith(".java")) {
      return path;
    }
    String sources = path.endsWith("Test.java") ? "src/test/java/" : "src/main/java/";
    return sources + name.javaPackage().replace('.', '/') + "/" + path;
  }

  private static byte[] filled(byte[] template, PluginName name) {
    return new String(template, UTF_8)
        .replace("@name@", name.text())
        .replace("@package@", name.javaPackage())
        .getBytes(UTF_8);
  }

  private static void remove(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
