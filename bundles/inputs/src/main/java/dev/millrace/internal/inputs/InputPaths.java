package dev.millrace.internal.inputs;

import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.Plugins;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a path that a user gives as an input stands for. "-" is standard input. */
public final class InputPaths {
  private static final int MAX_DEPTH = 16;

  private InputPaths() {}

  public static ByteSource open(Path file) {
    return isStandardInput(file)
        ? ByteSource.of(name(file), new FileInputStream(FileDescriptor.in))
        : ByteSource.of(file);
  }

  /** What messages call an input. */
  public static String name(Path file) {
    return isStandardInput(file) ? "standard input" : file.toString();
  }

  public static boolean isStandardInput(Path file) {
    return file.toString().equals("-");
  }

  /**
   * Puts the .rrd files and the data directories that lie in a folder, at any depth, in the place
   * of the folder.
   */
  public static List<Path> withFoldersOpened(List<Path> inputs) {
    List<Path> all = new ArrayList<>();
    for (Path input : inputs) {
      List<Path> within =
          Files.isDirectory(input) && !isHubs(input) ? within(input, MAX_DEPTH) : List.of();
      all.addAll(within.isEmpty() ? List.of(input) : within);
    }
    return all;
  }

  /**
   * A hub's directory that has lost its manifest still has segments, some of which may have been
   * dropped.
   */
  private static boolean isHubs(Path folder) {
    return Stream.of("manifest.json", HubAdmin.TOKEN_FILE)
        .anyMatch(name -> Files.exists(folder.resolve(name)));
  }

  /** An empty file is one that its writer has only just made. */
  private static List<Path> within(Path folder, int depth) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> !entry.getFileName().toString().startsWith("."))
          .sorted()
          .flatMap(
              entry ->
                  isNamedLikeRecording(entry) && Files.isRegularFile(entry)
                      ? Stream.of(entry).filter(file -> file.toFile().length() > 0)
                      : depth == 0 || !Files.isDirectory(entry)
                          ? Stream.empty()
                          : isHubs(entry) ? Stream.of(entry) : within(entry, depth - 1).stream())
          .toList();
    } catch (IOException e) {
      throw new InputException(folder.toString(), InputException.describe(e));
    }
  }

  public static boolean isNamedLikeRecording(Path file) {
    return file.toString().regionMatches(true, file.toString().length() - 4, ".rrd", 0, 4);
  }

  /** Whether a hub seems to have written it. Opening it tells whether one really has. */
  public static boolean isDataDirectory(Path path) {
    return Files.isDirectory(path) && isHubs(path);
  }

  /**
   * The importer that takes a folder as one recording; null if there is none, or it is no folder.
   */
  public static @Nullable RecordingImporter importerOf(
      Path folder, Plugins plugins, Consumer<String> warnings) {
    return isStandardInput(folder) || !Files.isDirectory(folder) || isHubs(folder)
        ? null
        : plugins.importer(importer -> importer.recognisesFolder(folder), true, warnings);
  }

  /**
   * Like {@link #withFoldersOpened(List)}, but a folder that an importer takes stays whole, even if
   * someone has put an .rrd file in it.
   */
  public static List<Path> withFoldersOpened(List<Path> inputs, Plugins plugins) {
    return inputs.stream()
        .flatMap(
            input -> {
              List<Path> opened = withFoldersOpened(List.of(input));
              return opened.equals(List.of(input))
                      || !hasOtherFiles(input)
                      || importerOf(input, plugins, problem -> {}) == null
                  ? opened.stream()
                  : Stream.of(input);
            })
        .toList();
  }

  /** Starting the importers takes time, which a plain folder of recordings need not spend. */
  private static boolean hasOtherFiles(Path folder) {
    return Stream.of(Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]))
        .anyMatch(file -> !isNamedLikeRecording(file.toPath()) && file.isFile());
  }
}
