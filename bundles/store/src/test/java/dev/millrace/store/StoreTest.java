package dev.millrace.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.CommitReport;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreFeed;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Model;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the store does beyond answering queries: compaction, cursors, and its byte account. */
class StoreTest {
  private static final ComponentSpec BLOB =
      ComponentSpec.of(ComponentDescriptor.of("blob"), DataType.of(TypeKind.BINARY));

  private final MemoryStore store = new MemoryStore();
  private final StoreWriter writer = store.openWriter();

  private StoreView view() {
    return store.snapshot().store(Recordings.STORE);
  }

  private static Row[] rows(int count, IntFunction<Row.Builder> row) {
    return IntStream.range(0, count).mapToObj(row).map(Row.Builder::build).toArray(Row[]::new);
  }

  private static Row.Builder at(long frame) {
    return Row.builder().at(Recordings.FRAME, frame);
  }

  @Test
  void compactsSmallChunksAndSplitsHugeOnes() {
    for (int frame = 0; frame < 5000; frame++) {
      writer.write(List.of(Recordings.scalar("/small", frame)));
    }
    writer.write(
        List.of(
            Recordings.add("/long", rows(10_000, i -> at(i).with(Recordings.VALUE, 1.0))),
            Recordings.add("/heavy", rows(20, i -> at(i).with(BLOB, new byte[250_000])))));
    assertThat(view().chunks(EntityPath.parse("/small")))
        .extracting(ChunkHandle::rowCount)
        .containsExactly(4096, 904);
    assertThat(view().chunks(EntityPath.parse("/long")))
        .extracting(ChunkHandle::rowCount)
        .containsExactly(4096, 4096, 1808);
    assertThat(view().chunks(EntityPath.parse("/heavy")))
        .extracting(ChunkHandle::rowCount)
        .containsExactly(4, 4, 4, 4, 4);
  }

  @Test
  void overwrittenStaticDataIsFreed() {
    Message early = Recordings.add("/mesh", Row.builder().with(BLOB, new byte[1]).build());
    writer.write(
        List.of(
            Recordings.add(
                "/mesh",
                Row.builder()
                    .with(BLOB, new byte[1_000_000])
                    .with(Recordings.VALUE, 1.0)
                    .build())));
    assertThat(store.snapshot().bytes()).isGreaterThan(1_000_000);
    assertThat(writer.write(List.of(early))).isEqualTo(new CommitReport(0, 1, List.of(), 0));
    writer.write(List.of(Recordings.add("/mesh", Row.builder().with(BLOB, new byte[2]).build())));
    assertThat(store.snapshot().bytes()).isLessThan(10_000);
    assertThat(
            view().staticCell(EntityPath.parse("/mesh"), Recordings.VALUE.name()).cell().toList())
        .containsExactly(1.0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void followingTheCursorGivesEachRowOnce(int seed) {
    Random random = new Random(seed * 104_729L);
    RandomLog log = new RandomLog(random.nextLong(), 6000);
    log.rows.removeIf(logged -> logged.row().times().isEmpty());
    List<Chunk> received = new ArrayList<>();
    StoreFeed feed = store.follow(null);
    for (Message message : log.arrivals()) {
      writer.write(List.of(message));
      if (random.nextInt(100) == 0) {
        Recordings.additions(feed.next(2000)).forEach(add -> received.add(add.chunk()));
      }
    }
    while (feed.position() < store.snapshot().commit()) {
      Recordings.additions(feed.next(8000)).forEach(add -> received.add(add.chunk()));
    }
    assertThat(feed.skippedRows()).isZero();

    assertThat(received).allMatch(Chunk::isSortedByRowId);
    assertThat(Recordings.cells(received.stream())).isEqualTo(new Model(log.rows).cells());
  }

  @Test
  void aDropTakesEffectInItsPlace() {
    writer.write(
        List.of(
            Recordings.scalar("/a", 1),
            Recordings.scalar("/b", 1),
            new Message.DropStore(Recordings.STORE),
            Recordings.scalar("/c", 2)));
    assertThat(view().entities()).containsExactly(EntityPath.parse("/c"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void eachCellIsStoredOnceHoweverItArrives(int seed) {
    RandomLog log = new RandomLog(seed * 7919L, seed < 3 ? 9000 : 300).withTransforms();
    List<String> expected = new Model(log.rows).cells();
    log.arrivals().forEach(message -> writer.write(List.of(message)));
    assertThat(Recordings.cells(view())).isEqualTo(expected);

    CommitReport again = writer.write(log.arrivals());
    assertThat(again.rows()).isZero();
    assertThat(Recordings.cells(view())).isEqualTo(expected);
  }

  @Test
  void droppingEntitiesDoesNotBringBackARecordingThatIsGone() {
    writer.write(List.of(Recordings.scalar("/a", 1)));
    writer.write(List.of(new Message.DropStore(Recordings.STORE)));
    writer.write(
        List.of(new Message.DropEntities(Recordings.STORE, Set.of(EntityPath.parse("/a")))));

    assertThat(store.snapshot().stores()).isEmpty();
  }

  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aFeedThatIsAllowedNoBytesStillGivesOneMessageAtATime() {
    writer.write(List.of(Recordings.scalars("/a", 0, 3)));
    StoreFeed feed = store.follow(null);

    assertThat(feed.next(0)).singleElement().isInstanceOf(Message.SetStoreInfo.class);
    assertThat(Recordings.cells(feed.next(0))).isEqualTo(Recordings.cells(view()));
    assertThat(feed.next(0)).isEmpty();
  }
}
