package dev.millrace.chunk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkTest {
  private static final EntityPath PLOT = EntityPath.parse("/plot");
  private static final Timeline FRAME = Timeline.sequence("frame");
  private static final ComponentSpec VALUE = Archetypes.SCALARS.field("scalars");
  private static final ComponentSpec TEXT = Archetypes.TEXT_LOG.field("text");

  private static Chunk scalars(LongStream times) {
    ChunkBuilder builder = Chunk.builder(PLOT);
    times.forEach(
        time -> builder.add(Row.builder().at(FRAME, time).with(VALUE, (double) time).build()));
    return builder.build();
  }

  @Test
  void keepsNullAndEmptyCellsApart() {
    Row first = Row.builder().at(FRAME, 2).with(VALUE, 1.0, 2.0).with(TEXT).build();
    Row second = Row.builder().at(FRAME, 1).with(TEXT, "x").build();
    Chunk chunk = Chunk.builder(PLOT).add(first).add(second).build();
    assertThat(List.of(chunk.row(0), chunk.row(1))).containsExactly(first, second);
    assertThat(chunk.cell(0, 1)).isNull();
    assertThat(chunk.cell(1, 0).size()).isZero();
    assertThat(chunk.isSortedByRowId()).isTrue();
    assertThat(chunk.times("frame").isSorted()).isFalse();
  }

  @Test
  void aDescriptorTravelsInItsField() {
    assertThat(ComponentDescriptor.of(VALUE.toField()))
        .isEqualTo(
            new ComponentDescriptor(
                "Scalars:scalars", "rerun.archetypes.Scalars", "rerun.components.Scalar"));
  }

  @Test
  void refusesRowsThatCannotShareAChunk() {
    ChunkBuilder builder =
        Chunk.builder(PLOT).add(Row.builder().at(FRAME, 1).with(VALUE, 1.0).build());
    assertThatThrownBy(() -> builder.add(Row.builder().with(VALUE, 1.0).build()))
        .isInstanceOf(MalformedDataException.class)
        .hasMessageContaining("timelines");
    builder.add(
        Row.builder()
            .at(FRAME, 2)
            .with(VALUE.descriptor(), Cell.of(DataType.of(TypeKind.UTF8), List.of("x")))
            .build());
    assertThatThrownBy(builder::build)
        .isInstanceOf(MalformedDataException.class)
        .hasMessageContaining("twice");
    assertThatThrownBy(() -> scalars(LongStream.of(Long.MIN_VALUE)))
        .hasMessageContaining("reserved");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30, 500})
  void ordersByTimeAndThenByUnsignedRowId(int rows) {
    Random random = new Random(rows);
    ChunkBuilder builder = Chunk.builder(PLOT);
    for (int i = 0; i < rows; i++) {
      long time = random.nextBoolean() ? random.nextInt(5) : random.nextLong();
      builder.add(
          Row.builder()
              .id(new RowId(random.nextInt(3) - 1, random.nextLong()))
              .at(FRAME, time)
              .with(VALUE)
              .build());
    }
    Chunk chunk = builder.build();
    int[] expected =
        IntStream.range(0, rows)
            .boxed()
            .sorted(
                Comparator.<Integer>comparingLong(chunk.times(0)::at).thenComparing(chunk::rowId))
            .mapToInt(row -> row)
            .toArray();
    assertThat(Chunks.timeOrder(chunk, chunk.times(0))).isEqualTo(rows == 1 ? null : expected);
  }

  private static List<Chunk> rebatched(ChunkLimits limits, Chunk... chunks) {
    List<Chunk> out = new ArrayList<>();
    Rebatcher rebatcher = new Rebatcher(limits, out::add);
    Stream.of(chunks).forEach(rebatcher::add);
    rebatcher.flush();
    return out;
  }

  @Test
  void rebatchingFillsEachLimit() {
    assertThat(
            rebatched(
                ChunkLimits.DEFAULT,
                scalars(LongStream.range(0, 3)),
                scalars(LongStream.range(3, 10_000))))
        .extracting(Chunk::rowCount)
        .containsExactly(4096, 4096, 1808);
    assertThat(
            rebatched(
                new ChunkLimits(100, 40, 1 << 20), scalars(LongStream.range(0, 90).map(i -> -i))))
        .extracting(Chunk::rowCount)
        .containsExactly(40, 40, 10);
    // A row takes 16 bytes of id, 8 of time, 4 of offset and 8 of value.
    assertThat(rebatched(new ChunkLimits(100, 100, 36 * 4), scalars(LongStream.range(0, 9))))
        .extracting(Chunk::rowCount)
        .containsExactly(4, 4, 1);
    assertThat(rebatched(new ChunkLimits(100, 100, 1), scalars(LongStream.range(0, 2))))
        .extracting(Chunk::rowCount)
        .containsExactly(1, 1);
  }
}
