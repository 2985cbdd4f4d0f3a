package dev.millrace.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.fixtures.Recordings;
import dev.millrace.store.MemoryStore;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class CellDigestTest {
  private static long digest(Message... messages) {
    Iterator<Message> next = List.of(messages).iterator();
    return CellDigest.of(
        MemoryStore.load(unused -> next.hasNext() ? MessageBatch.of(List.of(next.next())) : null));
  }

  @Test
  void orderDoesNotCountButEveryRowDoes() {
    Message first = Recordings.scalars("/a", 0, 5);
    Message second = Recordings.scalar("/a", 5);
    assertThat(digest(first, second)).isEqualTo(digest(second, first)).isNotEqualTo(digest(first));
  }
}
