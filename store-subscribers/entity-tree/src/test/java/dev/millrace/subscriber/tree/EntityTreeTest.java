package dev.millrace.subscriber.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.StoreSubscriber;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import dev.millrace.subscriber.series.RandomLogContract;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntityTreeTest extends RandomLogContract {
  @Override
  protected StoreSubscriber newSubscriber() {
    return new EntityTree();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void countsMatchTheStore(int seed) {
    sendRandomLog(new Random(seed * 7919L));
    checkCounts();
    harness.evictOldRows(20_000);
    checkCounts();
  }

  private void checkCounts() {
    StoreView view = harness.snapshot().store(Recordings.STORE);
    assertThat(harness.rows(Map.of())).isNotEmpty();
    for (List<Object> row : harness.rows(Map.of())) {
      List<Chunk> below =
          Recordings.chunks(view)
              .filter(chunk -> chunk.entity().isWithin(EntityPath.parse((String) row.get(1))))
              .toList();
      assertThat(row.get(2)).isEqualTo(below.stream().mapToLong(Chunk::rowCount).sum());
      assertThat(row.get(3)).isEqualTo((below.stream().mapToLong(Chunk::bits).sum() + 7) / 8);
    }
  }

  @Test
  void theTreeUnfoldsSearchesAndBoundsItsDepth() {
    for (String entity : List.of("/a/x10", "/a/x2", "/a/x1", "/b/My File", "/c".repeat(5000))) {
      harness.send(Recordings.scalar(entity, 1));
    }
    assertThat(harness.rows(Map.of("open", "/\n/a", "limit", "2")))
        .extracting(row -> row.get(1) + " " + row.get(6))
        .containsExactly("/ 3", "/a 3", "/a/x1 0", "/a/x2 0", "/b 1");
    assertThat(harness.rows(Map.of("search", "my f"))).hasSize(1);
    assertThat(harness.rows(Map.of("contents", "/c/**"))).hasSize(33);
  }

  @Test
  void followsAStaticRowThatIsReplacedInPart() {
    harness.send(
        Recordings.add(
            "/d",
            Row.builder()
                .with(Recordings.VALUE, 1.0)
                .with(RandomLog.COMPONENTS.get(2), 1)
                .build()));
    harness.send(Recordings.add("/d", Row.builder().with(Recordings.VALUE, 1.0, 2.0).build()));
    checkCounts();
  }
}
