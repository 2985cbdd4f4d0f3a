package dev.millrace.converter.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.testkit.ConverterContract;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArrowConverterTest extends ConverterContract {
  @Override
  protected DataframeConverter newConverter() {
    return new ArrowConverter();
  }

  @Override
  protected byte[] sampleFile() throws IOException {
    return write(sampleTable());
  }

  @Override
  protected Table sampleTable() {
    return StateTable.builder()
        .integers("frame")
        .text("site")
        .numbers("level")
        .row(1, "Köln", 1.5)
        .row(2, "Graz", null)
        .row(3, "Linz", -2.25)
        .build()
        .toTable();
  }

  @Test
  void listsStructsAndMetadataSurviveInSeveralBatches() throws IOException {
    DataType number = DataType.of(TypeKind.FLOAT64);
    Table one =
        StateTable.builder()
            .columns(DataType.listOf(number), "samples")
            .columns(DataType.struct(List.of(new Field("x", number, true))), "at")
            .row(List.of(1.0, 2.0), Map.of("x", 0.5))
            .row(List.of(), null)
            .row(null, Map.of("x", -1.0))
            .build()
            .toTable();
    Table table =
        new Table(
            new TableSchema(one.schema().fields(), Map.of("origin", "bench 4")),
            Collections.nCopies(3, one.batches().get(0)));
    Table again = read(write(table));
    assertThat(rows(again)).hasSize(9).isEqualTo(rows(table));
    assertThat(again.schema().metadata()).containsEntry("origin", "bench 4");
  }
}
