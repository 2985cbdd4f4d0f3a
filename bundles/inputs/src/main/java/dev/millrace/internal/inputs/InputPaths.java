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

/**
 * Works out what an input path stands for: a file, a folder of recordings, a hub's data directory,
 * or standard input for "-".
 */
public final class InputPaths {
  private static final int MAX_DEPTH = 16;

  private InputPaths() {}

  public static ByteSource open(Path file) {
    return isStandardInput(file)
        ? ByteSource.of(name(file), new FileInputStream(FileDescriptor.in))
        : ByteSource.of(file);
  }

  /** An input's name in error messages. */
  public static String name(Path file) {
    return isStandardInput(file) ? "standard input" : file.toString();
  }

  public static boolean isStandardInput(Path file) {
    return file.toString().equals("-");
  }

  /**
   * Replaces each folder with the .rrd files and data directories in it, at any depth. A folder
   * that has none stays in the list.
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
   * Whether a folder is a hub's data directory. The admin token counts too: if the manifest is
   * lost, the segments must not be read as plain files, since they may hold dropped recordings.
   */
  private static boolean isHubs(Path folder) {
    return Stream.of("manifest.json", HubAdmin.TOKEN_FILE)
        .anyMatch(name -> Files.exists(folder.resolve(name)));
  }

  /**
   * Lists the recordings in a folder. Empty files are skipped, since their writer has probably only
   * just created them.
   */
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

  /**
   * Whether a path looks like a hub's data directory. Only opening it shows whether it is a valid
   * one.
   */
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

  /**
   * The files that a command reads for these inputs: the .rrd files in a folder of recordings, and
   * the parts in a folder of Parquet files. Any other input stays as it is.
   */
  public static List<Path> filesRead(List<Path> inputs, Plugins plugins) {
    return withFoldersOpened(inputs, plugins).stream()
        .flatMap(
            input -> {
              PartFolder table = PartFolder.of(input);
              return table == null ? Stream.of(input) : table.parts.stream();
            })
        .toList();
  }

  /** Starting the importers takes time, which a plain folder of recordings need not spend. */
  private static boolean hasOtherFiles(Path folder) {
    return Stream.of(Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]))
        .anyMatch(file -> !isNamedLikeRecording(file.toPath()) && file.isFile());
  }
}
