package dev.millrace.itests;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.fixtures.Recordings;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The rows that a hub or a backup must have, and the recordings that it must not have. */
final class Ledger {
  private final String owner;
  private final Map<StoreId, Set<Long>> promised = new HashMap<>();
  private final Set<StoreId> deleted = new HashSet<>();

  Ledger(String owner) {
    this.owner = owner;
  }

  /** The frames of each recording, with any repeats. */
  static Map<StoreId, List<Long>> framesOf(List<Message.AddChunk> chunks) {
    return chunks.stream()
        .collect(
            Collectors.groupingBy(
                Message::store,
                Collectors.collectingAndThen(
                    Collectors.toList(),
                    own -> Recordings.frames(own.stream().map(Message.AddChunk::chunk)))));
  }

  synchronized void promise(StoreId recording, Collection<Long> frames) {
    promised.computeIfAbsent(recording, unused -> new HashSet<>()).addAll(frames);
  }

  /** From now on, the recording's rows may be there or not. */
  synchronized void release(StoreId recording) {
    promised.remove(recording);
  }

  /** From now on, the recording must be gone. */
  synchronized void delete(StoreId recording) {
    release(recording);
    deleted.add(recording);
  }

  synchronized Set<StoreId> deleted() {
    return Set.copyOf(deleted);
  }

  /** Fails unless each promised row is among those found, none twice, and nothing deleted. */
  synchronized void check(Map<StoreId, List<Long>> found) {
    found.forEach(
        (recording, frames) -> {
          HubBench.require(
              !deleted.contains(recording), owner + ": " + recording + " has returned");
          checkOne(recording, frames);
        });
    promised.keySet().stream()
        .filter(recording -> !found.containsKey(recording))
        .forEach(recording -> checkOne(recording, List.of()));
  }

  synchronized void checkOne(StoreId recording, List<Long> frames) {
    Set<Long> distinct = new HashSet<>(frames);
    HubBench.require(
        distinct.size() == frames.size(), owner + ": " + recording + " has a row twice");
    Set<Long> lost = new TreeSet<>(promised.getOrDefault(recording, Set.of()));
    lost.removeAll(distinct);
    HubBench.require(lost.isEmpty(), owner + ": " + recording + " has lost the frames " + lost);
  }
}
