package dev.millrace.journal.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.type.TypeReference;
import dev.millrace.api.store.StoreId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The files that a hub has loaded at its start, so that a restart with the same arguments does not
 * add them again. A file is forgotten when one of its stores is dropped. Any thread may use it.
 *
 * <p>Each line of {@value #FILE} has the text that identifies a file, a tab, and the file's stores
 * as JSON. A line without stores may stand for any of them, so every drop removes it.
 */
public final class LoadedFiles {
  private static final String FILE = "loaded.txt";

  private final Path directory;
  private final Disk disk;
  private final SmallFiles files;

  /** Guarded by this. */
  private Map<String, Set<StoreId>> loaded = new LinkedHashMap<>();

  LoadedFiles(Path directory, Disk disk, SmallFiles files) throws IOException {
    this.directory = directory;
    this.disk = disk;
    this.files = files;
    Path list = directory.resolve(FILE);
    for (String line :
        Files.exists(list)
            ? new String(Files.readAllBytes(list), UTF_8).lines().toList()
            : List.<String>of()) {
      String[] fields = line.split("\t", 2);
      try {
        Set<StoreId> stores =
            fields.length == 1
                ? Set.of()
                : ManifestJson.JSON.readValue(fields[1], new TypeReference<Set<StoreId>>() {});
        if (stores != null) {
          loaded.put(fields[0], stores);
        }
      } catch (JacksonException damaged) {
        // The file of a damaged line is loaded again, which loses nothing.
      }
    }
  }

  /** Whether the file was loaded, and none of its stores has left the journal since. */
  public synchronized boolean has(String file, Set<StoreId> inJournal) {
    Set<StoreId> stores = loaded.get(file);
    if (stores == null) {
      // A line without stores names no options either.
      stores =
          loaded.entrySet().stream()
              .filter(line -> line.getValue().isEmpty() && file.startsWith(line.getKey() + " "))
              .map(Map.Entry::getValue)
              .findAny()
              .orElse(null);
    }
    return stores != null && !inJournal.isEmpty() && inJournal.containsAll(stores);
  }

  public synchronized void add(String file, Set<StoreId> stores) throws IOException {
    Map<String, Set<StoreId>> changed = new LinkedHashMap<>(loaded);
    changed.put(file, Set.copyOf(stores));
    save(changed);
  }

  /** Forgets the files that had any of these stores. */
  public synchronized void forget(Set<StoreId> dropped) throws IOException {
    Map<String, Set<StoreId>> changed = new LinkedHashMap<>(loaded);
    if (changed
        .values()
        .removeIf(stores -> stores.isEmpty() || !Collections.disjoint(stores, dropped))) {
      save(changed);
    }
  }

  private void save(Map<String, Set<StoreId>> changed) throws IOException {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, Set<StoreId>> file : changed.entrySet()) {
      text.append(file.getKey());
      if (!file.getValue().isEmpty()) {
        text.append('\t').append(ManifestJson.JSON.writeValueAsString(file.getValue()));
      }
      text.append('\n');
    }
    files.replace(FILE, text.toString().getBytes(UTF_8));
    disk.syncDirectory(directory);
    loaded = changed;
  }
}
