package dev.millrace.cli;

import dev.millrace.api.journal.DataDirectory;
import dev.millrace.api.journal.StoreSummary;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.EntityPath;
import dev.millrace.cli.output.Terminal;
import dev.millrace.query.StoreUnion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * What a command reads from: files, which are loaded into the store, and data directories, which
 * stay on disk.
 */
final class Sources implements AutoCloseable {
  final Loader.Report report;
  private final Snapshot snapshot;
  private final List<DataDirectory> directories = new ArrayList<>();

  /** Subscribers and the shell see only the store, so for them directories are loaded too. */
  Sources(List<Path> inputs, Loader loader, Services services, Terminal terminal)
      throws IOException, InterruptedException {
    List<Path> files = new ArrayList<>();
    for (Path input : inputs) {
      if (Files.isDirectory(input) && !loader.watchesStore()) {
        directories.add(services.journals().read(input, loader.damage.policy(terminal)));
      } else {
        files.add(input);
      }
    }
    report = loader.load(files, services, terminal);
    snapshot = services.store().snapshot();
  }

  long storeBytes() {
    return snapshot.bytes();
  }

  List<StoreId> ids() {
    return Stream.concat(
            directories.stream()
                .flatMap(directory -> directory.summaries().stream())
                .map(StoreSummary::id),
            snapshot.stores().stream().map(StoreView::id))
        .distinct()
        .toList();
  }

  /** Some of the stores, which have at least these entities. */
  List<ChunkSource> stores(Collection<StoreId> ids, BiPredicate<StoreId, EntityPath> entities) {
    Set<StoreId> wanted = Set.copyOf(ids);
    List<ChunkSource> parts = new ArrayList<>();
    directories.forEach(directory -> parts.addAll(directory.stores(wanted, entities)));
    snapshot.stores().stream().filter(store -> wanted.contains(store.id())).forEach(parts::add);
    if (parts.size() == wanted.size()) {
      return parts;
    }
    StoreUnion union = new StoreUnion();
    parts.forEach(part -> union.add(part, entity -> true));
    return union.stores();
  }

  @Override
  public void close() {
    directories.forEach(DataDirectory::close);
  }
}
