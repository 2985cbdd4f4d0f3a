package dev.millrace.internal.recordings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.store.MemoryStore;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class MergedRecordingsTest {
  private static Shelf shelf(Message... messages) {
    Iterator<MessageBatch> once = List.of(MessageBatch.of(List.of(messages))).iterator();
    return Shelf.of(
        MemoryStore.load(unused -> once.hasNext() ? once.next() : null).stores(),
        Holding.Repeats.NONE);
  }

  @Test
  void aRowOnTwoShelvesIsReadOnce() {
    Message shared = Recordings.scalars("/a", 3, 6);
    MergedRecordings merged =
        new MergedRecordings(
            List.of(
                shelf(Recordings.scalars("/a", 0, 3), shared),
                shelf(shared, Recordings.scalars("/a", 6, 9))),
            ReadingMemory.about(1 << 24));

    assertThat(merged.ids()).containsExactly(Recordings.STORE);
    try (Reading reading = merged.open(Recordings.STORE)) {
      assertThat(Recordings.frames(Recordings.chunks(reading))).isEqualTo(Recordings.range(0, 9));
    }
    assertThat(merged.open(StoreId.recording("tests", "other"), DamagePolicy.STOP)).isNull();
  }
}
