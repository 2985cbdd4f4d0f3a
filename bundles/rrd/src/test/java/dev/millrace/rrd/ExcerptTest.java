package dev.millrace.rrd;

import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.hub.Span;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.query.Queries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cut answers as the whole does, within its range. */
class ExcerptTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void aCutOfAFileWithRepeatsHasEachCellOnceAndTheStateAtItsStart(int seed) throws IOException {
    Random random = new Random(seed * 31L);
    RandomLog log = new RandomLog(random.nextLong(), 1500);
    List<Message> twice = new ArrayList<>(log.arrivals());
    twice.addAll(log.arrivals());
    byte[] bytes = Rrds.write(twice);
    StoreView whole = Rrds.load(bytes).store(STORE);
    try (ByteSource file = ByteSource.of(Files.write(folder.resolve("twice.rrd"), bytes))) {
      List<ChunkSource> listed = List.of(Rrds.merged(file));
      List<Message> all = new ArrayList<>();
      Excerpt.copyAll(listed, ChunkLimits.DEFAULT, all::add);
      assertThat(Recordings.cells(all))
          .doesNotHaveDuplicates()
          .containsAll(Recordings.cells(whole));

      int from = log.span / 3;
      int to = from + log.span / 4;
      List<Message> cut = new ArrayList<>();
      new Excerpt(
              new Selection(
                  RecordingChoice.ALL,
                  List.of("/a/b/**"),
                  "frame",
                  Span.between("" + from, "" + to)),
              ChunkLimits.DEFAULT)
          .copy(listed, cut::add);
      assertThat(Recordings.cells(cut)).doesNotHaveDuplicates();
      List<Long> frames =
          Recordings.frames(Recordings.additions(cut).stream().map(Message.AddChunk::chunk));
      assertThat(frames)
          .allMatch(frame -> frame <= to)
          .filteredOn(frame -> frame < from)
          .hasSizeLessThanOrEqualTo(10);
      StoreView part = Rrds.load(Rrds.write(cut)).store(STORE);
      assertThat(part.entities()).doesNotContain(EntityPath.parse("/d"));
      for (int time = from; time <= to; time += 1 + random.nextInt(9)) {
        for (EntityPath entity : RandomLog.ENTITIES.subList(2, 4)) {
          for (ComponentSpec component : RandomLog.COMPONENTS) {
            assertThat(idOf(Queries.latestAt(part, entity, component.name(), "frame", time)))
                .isEqualTo(idOf(Queries.latestAt(whole, entity, component.name(), "frame", time)));
          }
        }
      }
    }
  }

  private static RowId idOf(CellRef cell) {
    return cell == null ? null : cell.rowId();
  }

  @Test
  void aFooterIsNotTrustedWithAColumnOfSeveralTypes() throws IOException {
    ComponentSpec text =
        ComponentSpec.of(Recordings.VALUE.descriptor(), DataType.of(TypeKind.UTF8));
    for (Row other :
        List.of(
            Row.builder().at(Recordings.FRAME, 2).with(text, "two").build(),
            Row.builder().with(text, "static").build(),
            Row.builder().at(Timeline.duration("frame"), 2).with(Recordings.VALUE, 2.0).build())) {
      byte[] bytes =
          Rrds.write(
              List.of(
                  Recordings.scalar("/a", 1),
                  Recordings.add("/a", other),
                  Recordings.scalar("/a", 3)));
      try (ByteSource file = ByteSource.of(Files.write(folder.resolve("types.rrd"), bytes))) {
        assertThat(RrdFile.footerBytes(file)).isLessThan(bytes.length);
        assertThat(RrdFile.stores(file)).isEmpty();
      }
    }
  }
}
