package dev.millrace.journal;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityPath;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Placements;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.index.Contents;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows between the {@link Backlog} and a closed segment: those that are being joined, those
 * that wait to be written, and those in the open segment.
 *
 * <p>A row moves from one of these places to the next under this object's lock, and nothing touches
 * the disk under it. So a reader that takes the lock finds every committed row exactly once, and is
 * never held up by a full disk. Only the {@link Appender} changes it.
 */
final class Staging {
  /**
   * The open segment.
   *
   * @param readableBytes how much of it has been handed to the file system
   */
  record Open(String name, Contents contents, long readableBytes) {}

  /**
   * Where all of one store's rows were at one moment.
   *
   * @param open null unless the store has rows there
   * @param unwritten in order
   * @param hidden the entities that were dropped from the files, and that the manifest may not list
   *     yet
   */
  record Whereabouts(
      List<Placements.Placed> closed,
      @Nullable Open open,
      List<Message> unwritten,
      Set<EntityPath> hidden) {
    List<String> files() {
      return Stream.concat(
              closed.stream().map(place -> place.segment().name()),
              Stream.ofNullable(open).map(Open::name))
          .toList();
    }
  }

  private final LockedDirectory locked;
  private final Backlog backlog;
  private final long maxJoinedBytes;
  private final Deque<Message> due = new ArrayDeque<>();
  private final Coalescer coalescer = new Coalescer(due::add);
  private @Nullable Open open;

  Staging(LockedDirectory locked, Backlog backlog, long maxJoinedBytes) {
    this.locked = locked;
    this.backlog = backlog;
    this.maxJoinedBytes = maxJoinedBytes;
  }

  /**
   * Takes over the commit that is first in the backlog. Infos go before its chunks, and activations
   * after them.
   */
  synchronized void take(Backlog.Commit commit) {
    commit.commands().stream().filter(Message.SetStoreInfo.class::isInstance).forEach(due::add);
    for (StoreEvent event : commit.events()) {
      if (event.isAddition()) {
        coalescer.add(event.store(), event.chunk());
      }
    }
    for (Message command : commit.commands()) {
      if (command instanceof Message.ActivateBlueprint) {
        coalescer.flush();
        due.add(command);
      }
    }
    if (coalescer.bytes() > maxJoinedBytes) {
      coalescer.flush();
    }
    backlog.removeFirst();
  }

  /** Ends the joining of small chunks, so that all rows are ready to be written. */
  synchronized void stopJoining() {
    coalescer.flush();
  }

  /** The messages to write next. They stay here until {@link #written} is called. */
  synchronized List<Message> due() {
    return due.isEmpty() ? List.of() : List.copyOf(due);
  }

  /**
   * Notes that the first {@code count} due messages are in the open segment, or need not be
   * written.
   */
  synchronized void written(int count, @Nullable Open now) {
    for (int i = 0; i < count; i++) {
      due.remove();
    }
    open = now;
  }

  /** The open segment, as long as the manifest does not have it as closed. */
  private @Nullable Open open(Placements placements) {
    Segment listed = placements.open();
    return open != null && listed != null && listed.name().equals(open.name) ? open : null;
  }

  synchronized @Nullable Open written(Placements placements) {
    return open(placements);
  }

  private static Set<StoreId> droppedFromOpen(Placements placements) {
    Segment listed = placements.open();
    return listed == null ? Set.of() : listed.droppedStores();
  }

  synchronized Whereabouts find(StoreId id) {
    List<Message> queued = new ArrayList<>();
    boolean dropped = false;
    Set<EntityPath> hidden = new HashSet<>();
    Predicate<Message> isHidden =
        message -> message instanceof Message.AddChunk add && hidden.contains(add.chunk().entity());
    for (Backlog.Entry entry : backlog.entries()) {
      if (entry instanceof Backlog.Commit commit) {
        queued.addAll(commit.byStore().getOrDefault(id, List.of()));
      } else if (entry instanceof Backlog.Drop drop && drop.store().equals(id)) {
        queued.clear();
        dropped = true;
      } else if (entry instanceof Backlog.Cut cut && cut.command().store().equals(id)) {
        hidden.addAll(cut.command().entities());
        queued.removeIf(
            message ->
                message instanceof Message.AddChunk add
                    && cut.command().entities().contains(add.chunk().entity()));
      }
    }
    if (dropped) {
      return new Whereabouts(List.of(), null, queued, Set.of());
    }
    List<Message> unwritten = new ArrayList<>();
    due.stream().filter(message -> message.store().equals(id)).forEach(unwritten::add);
    coalescer.held(id).forEach(rows -> unwritten.add(new Message.AddChunk(id, rows)));
    unwritten.removeIf(isHidden);
    unwritten.addAll(queued);
    Placements placements = locked.placements();
    Open current = open(placements);
    boolean inOpen =
        current != null && current.contents.has(id) && !droppedFromOpen(placements).contains(id);
    return new Whereabouts(placements.of(id), inOpen ? current : null, unwritten, hidden);
  }

  /** What the open segment has of each store. */
  synchronized Map<StoreId, Contents.Counts> inOpenSegment(Placements placements) {
    Open current = open(placements);
    Map<StoreId, Contents.Counts> counts =
        current == null ? new HashMap<>() : current.contents.counts();
    counts.keySet().removeAll(droppedFromOpen(placements));
    return counts;
  }

  /** All stores, in the order that the manifest will give them. */
  List<StoreId> ids() {
    Placements placements;
    List<StoreId> staged = new ArrayList<>();
    List<Backlog.Entry> queued;
    synchronized (this) {
      placements = locked.placements();
      staged.addAll(inOpenSegment(placements).keySet());
      due.forEach(message -> staged.add(message.store()));
      staged.addAll(coalescer.stores());
      queued = backlog.entries();
    }
    Set<StoreId> ids = new LinkedHashSet<>(placements.ids());
    Consumer<StoreId> add =
        id -> {
          if (id.isBlueprint()) {
            ids.remove(id);
          }
          ids.add(id);
        };
    staged.forEach(add);
    for (Backlog.Entry entry : queued) {
      if (entry instanceof Backlog.Commit commit) {
        commit.byStore().keySet().forEach(add);
      } else if (entry instanceof Backlog.Drop drop) {
        ids.remove(drop.store());
      }
    }
    return List.copyOf(ids);
  }
}
