package dev.millrace.internal.recordings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.arrow.BodyReader;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Shelf;
import dev.millrace.store.MemoryStore;
import java.util.ArrayList;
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

  @Test
  void keyedChunksKeepTheValuesOfOverlappingChunksWithDifferentDictionaries() {
    MergedRecordings merged =
        new MergedRecordings(
            List.of(shelf(labels("low", 1, 3), labels("high", 2, 4))),
            ReadingMemory.about(1 << 24));

    List<Object> values = new ArrayList<>();
    try (Reading reading = merged.open(Recordings.STORE)) {
      for (ChunkHandle handle : reading.keyedChunks(EntityPath.ROOT).values()) {
        Chunk chunk = handle.load();
        for (int row = 0; row < chunk.rowCount(); row++) {
          values.add(chunk.times(0).at(row) + "=" + chunk.cell(0, row).get(0));
        }
      }
    }
    assertThat(values).containsExactly("1=low", "2=high", "3=low", "4=high");
  }

  /** A row at each frame, with the frame as its id and the one word of an ordered dictionary. */
  private static Message labels(String word, long... frames) {
    ColumnBuilder ids = new ColumnBuilder(RowId.ARROW_TYPE);
    ColumnBuilder times = new ColumnBuilder(Recordings.FRAME.type().arrowType());
    for (long frame : frames) {
      ids.addHalves(frame, 0);
      times.addLong(frame);
    }
    Column keys = repeatedWord(word, frames.length);
    ComponentSpec label = ComponentSpec.of(ComponentDescriptor.of("label"), keys.type());
    return new Message.AddChunk(
        Recordings.STORE,
        Chunk.of(
            ChunkId.next(),
            EntityPath.ROOT,
            new ChunkSchema(List.of(Recordings.FRAME), List.of(label)),
            ids.build(),
            times.build(),
            keys.wrappedInLists(label.type())));
  }

  /** A dictionary column can only be read from Arrow buffers. Here its keys are all zero. */
  private static Column repeatedWord(String word, int count) {
    ColumnBuilder words = new ColumnBuilder(DataType.of(TypeKind.UTF8));
    Values.add(words, word);
    return new BodyReader(new byte[count], 0, count) {
      @Override
      protected long nodeLength(int node) {
        return count;
      }

      @Override
      protected long nodeNullCount(int node) {
        return 0;
      }

      @Override
      protected long bufferOffset(int buffer) {
        return 0;
      }

      @Override
      protected long bufferLength(int buffer) {
        return count;
      }

      @Override
      protected long variadicCount(int view) {
        return 0;
      }

      @Override
      protected Column dictionary(DataType type) {
        return words.build();
      }
    }.read(DataType.dictionary(TypeKind.INT8, DataType.of(TypeKind.UTF8), true));
  }
}
