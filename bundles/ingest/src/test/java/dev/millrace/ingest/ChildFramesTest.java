package dev.millrace.ingest;

import static dev.millrace.fixtures.Recordings.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreEvent;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.fixtures.Model;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.query.DataframeCursor;
import dev.millrace.query.DataframeQuery;
import dev.millrace.rrd.Rrds;
import dev.millrace.store.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Static transforms keep their child frames on every route from a sender to an export. */
class ChildFramesTest {
  @TempDir Path folder;

  private static Map<String, String> statics(ChunkSource source) {
    DataframeCursor row = DataframeQuery.ofStatic().run(source);
    assertThat(row.next()).isTrue();
    Map<String, String> cells = new TreeMap<>();
    for (int i = 0; i < row.columns().size(); i++) {
      if (row.cell(i) != null && row.cell(i).size() > 0) {
        cells.put(row.columns().get(i).name(), String.valueOf(row.cell(i)));
      }
    }
    return cells;
  }

  private static List<Message> export(ChunkSource source, ChunkLimits limits) {
    List<Message> messages = new ArrayList<>();
    Excerpt.copyAll(List.of(source), limits, messages::add);
    return messages;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void theStoreItsFeedAFileAndTheirExportsMatchTheModel(int seed) throws IOException {
    RandomLog log = new RandomLog(seed * 7919L, 300).withTransforms();
    List<String> expected = new Model(log.rows).cells();
    List<Message> arrivals = log.arrivals();
    MemoryStore memory = new MemoryStore();
    StoreWriter writer = memory.openWriter();
    List<String> fromEvents = new ArrayList<>();
    for (Message message : arrivals) {
      for (StoreEvent event : writer.write(List.of(message)).events()) {
        for (String cell : Recordings.cells(Stream.of(event.chunk()))) {
          assertThat(event.isAddition() ? fromEvents.add(cell) : fromEvents.remove(cell)).isTrue();
        }
      }
    }
    StoreView store = memory.snapshot().store(STORE);
    assertThat(Recordings.cells(store)).isEqualTo(expected);
    assertThat(fromEvents.stream().sorted()).containsExactlyElementsOf(expected);
    assertThat(Recordings.cells(memory.follow(null).next(Long.MAX_VALUE))).isEqualTo(expected);
    Path file = Files.write(folder.resolve("all.rrd"), Rrds.write(arrivals));
    try (ByteSource bytes = ByteSource.of(file)) {
      ChunkSource listed = Rrds.merged(bytes);
      assertThat(statics(listed)).isEqualTo(statics(store));
      for (ChunkSource source : List.of(store, listed)) {
        List<Message> exported = export(source, ChunkLimits.DEFAULT);
        assertThat(Recordings.cells(exported)).isEqualTo(expected);
        assertThat(Recordings.cells(Rrds.load(Rrds.write(exported)).store(STORE)))
            .isEqualTo(expected);
      }
    }
  }
}
