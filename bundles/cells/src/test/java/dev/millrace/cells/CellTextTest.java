package dev.millrace.cells;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CellTextTest {
  private static final DataType DOUBLE = DataType.of(TypeKind.FLOAT64);
  private static final DataType TEXT = DataType.of(TypeKind.UTF8);

  private static CellText.Instances cell(DataType type, Object... values) {
    ColumnBuilder column = new ColumnBuilder(type);
    for (Object value : values) {
      Values.add(column, value);
    }
    return new CellText.Instances(column.build(), 0, values.length);
  }

  private static String show(DataType type, Object... values) throws IOException {
    return new CellText(100).of(cell(type, values));
  }

  @Test
  void aLoneInstanceIsBareAndAnyOtherNumberOfThemIsAList() throws IOException {
    assertThat(show(DOUBLE, 1.5)).isEqualTo("1.5");
    assertThat(show(DOUBLE, Double.NaN)).isEqualTo("NaN");
    assertThat(show(DOUBLE)).isEqualTo("[]");
    assertThat(show(DOUBLE, 1.5, null)).isEqualTo("[1.5,null]");
    assertThat(show(TEXT, "a b")).isEqualTo("a b");
    assertThat(show(TEXT, "a", "b")).isEqualTo("[\"a\",\"b\"]");
  }

  @Test
  void valuesThatJsonLacksHaveAnExactForm() throws IOException {
    assertThat(show(DataType.of(TypeKind.BINARY), (Object) new byte[] {1, 2, 3})).isEqualTo("AQID");
    assertThat(show(DataType.of(TypeKind.DATE32), -1)).isEqualTo("1969-12-31");
    assertThat(show(DataType.of(TypeKind.UINT64), new BigInteger("18446744073709551615")))
        .isEqualTo("18446744073709551615");
  }

  @Test
  void aStructIsAnObjectWithItsFieldsInOrder() throws IOException {
    DataType point =
        DataType.struct(
            List.of(new Field("y", DOUBLE, true), new Field("x", DataType.listOf(DOUBLE), true)));
    assertThat(show(point, Map.of("x", List.of(1.0), "y", 2.0)))
        .isEqualTo("{\"y\":2.0,\"x\":[1.0]}");
  }

  @Test
  void onlyACellWithTooManyItemsIsCut() throws IOException {
    CellText text = new CellText(2);
    assertThat(text.of(cell(DOUBLE, 1.0, 2.0, 3.0))).isEqualTo("[1.0,2.0]");
    assertThat(text.wasCut()).isTrue();
    assertThat(text.of(cell(DOUBLE, 1.0, 2.0))).isEqualTo("[1.0,2.0]");
    assertThat(text.wasCut()).isFalse();
  }
}
