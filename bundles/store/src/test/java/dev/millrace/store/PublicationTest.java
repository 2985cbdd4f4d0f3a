package dev.millrace.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.Snapshot;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.api.store.Transaction;
import dev.millrace.fixtures.Recordings;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Readers see a commit only once it is published, and then all of it. */
class PublicationTest {
  /** Enough to reach several partitions. */
  private static List<Message.AddChunk> frame(long frame) {
    return IntStream.range(0, 40)
        .mapToObj(entity -> Recordings.scalar("/e" + entity, frame))
        .toList();
  }

  private static List<Long> frames(Snapshot snapshot) {
    return Recordings.frames(snapshot.stores().stream().flatMap(Recordings::chunks)).stream()
        .distinct()
        .toList();
  }

  @Test
  void partitionsThatAreAheadShowNothingUntilEachCommitIsPublished() {
    MemoryStore store = new MemoryStore();
    StoreWriter writer = store.openWriter();
    writer.write(List.copyOf(frame(0)));
    Snapshot first = store.snapshot();
    List<String> cells = Recordings.cells(first.stores().get(0));
    List<Transaction> later =
        List.of(writer.prepare(List.copyOf(frame(1))), writer.prepare(List.copyOf(frame(2))));
    assertThat(Long.bitCount(later.get(0).partitions())).isGreaterThan(1);
    for (long left = later.get(0).partitions(); left != 0; left &= left - 1) {
      later.get(0).apply(Long.numberOfTrailingZeros(left), 2);
      later.get(1).apply(Long.numberOfTrailingZeros(left), 3);
      assertThat(Recordings.cells(store.snapshot().stores().get(0))).isEqualTo(cells);
    }
    later.get(0).publish(2);
    assertThat(frames(store.snapshot())).containsExactly(0L, 1L);
    assertThat(Recordings.cells(store.snapshot().stores().get(0))).hasSize(80);
    later.get(1).publish(3);
    assertThat(frames(store.snapshot())).containsExactly(0L, 1L, 2L);
    assertThat(Recordings.cells(first.stores().get(0))).isEqualTo(cells);
  }
}
