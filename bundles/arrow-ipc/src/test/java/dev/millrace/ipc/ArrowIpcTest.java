package dev.millrace.ipc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowIpcTest {
  private static final DataType TEXTS = DataType.listOf(DataType.of(TypeKind.UTF8));
  private static final TableSchema SCHEMA =
      new TableSchema(List.of(new Field("words", TEXTS, true)), Map.of("origin", "test"));
  private static final List<List<?>> BATCHES =
      List.of(Arrays.asList(List.of("a", "é"), null), List.of(), List.of(List.of("c")));

  @TempDir Path folder;

  private static byte[] written(boolean asFile) throws IOException {
    List<List<Column>> batches = new ArrayList<>();
    for (List<?> rows : BATCHES) {
      ColumnBuilder column = new ColumnBuilder(TEXTS);
      rows.forEach(row -> Values.add(column, row));
      batches.add(List.of(column.build()));
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    if (asFile) {
      ArrowIpcWriter.writeFile(new Table(SCHEMA, batches).reader(), out);
    } else {
      ArrowIpcWriter.writeStream(new Table(SCHEMA, batches).reader(), out);
    }
    return out.toByteArray();
  }

  private Table read(byte[] bytes) throws IOException {
    try (ByteSource source = ByteSource.of(Files.write(folder.resolve("table"), bytes))) {
      return Table.of(new ArrowIpcReader(source, ArrowIpcReader.UNCOMPRESSED));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readsWhatWasWritten(boolean asFile) throws IOException {
    byte[] bytes = written(asFile);
    assertThat(ArrowIpcReader.recognises(ByteBuffer.wrap(bytes))).isTrue();
    Table table = read(bytes);
    assertThat(table.schema()).isEqualTo(SCHEMA);
    assertThat(
            table.batches().stream()
                .map(batch -> Values.list(batch.get(0), 0, batch.get(0).length()))
                .toList())
        .isEqualTo(BATCHES);
  }

  @Test
  void aSchemaMessageStandsAlone() {
    assertThat(ArrowIpcReader.readSchema(ArrowIpcWriter.schemaMessage(SCHEMA))).isEqualTo(SCHEMA);
  }

  @Test
  void aFileThatIsCutOffAnywhereIsRefused() throws IOException {
    byte[] whole = written(true);
    for (int length = 0; length < whole.length; length += 7) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> read(cut), "%d bytes", length).isInstanceOf(InputException.class);
    }
  }

  @Test
  void aFileTakesNoDictionary() {
    DataType encoded = DataType.dictionary(TypeKind.INT8, DataType.of(TypeKind.UTF8), false);
    Table table =
        new Table(
            new TableSchema(List.of(new Field("tags", DataType.listOf(encoded), true)), Map.of()),
            List.of());
    assertThatThrownBy(() -> ArrowIpcWriter.writeFile(table.reader(), new ByteArrayOutputStream()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("dictionary");
  }
}
