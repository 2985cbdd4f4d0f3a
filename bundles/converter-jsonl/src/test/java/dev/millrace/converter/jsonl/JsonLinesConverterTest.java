package dev.millrace.converter.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.store.InputException;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableListener;
import dev.millrace.api.table.TextHints;
import dev.millrace.testkit.ConverterContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonLinesConverterTest extends ConverterContract {
  @Override
  protected DataframeConverter newConverter() {
    return new JsonLinesConverter();
  }

  @Override
  protected byte[] sampleFile() {
    return """
        {"frame": 1, "site": "Köln", "level": 1.5}
        {"frame": 2, "site": "Graz"}
        {"level": -2.25, "site": "Linz", "frame": 3}
        """
        .getBytes(UTF_8);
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

  private Table json(String withSingleQuotes) {
    return read(withSingleQuotes.replace('\'', '"').getBytes(UTF_8));
  }

  @Test
  void oneArrayOfObjectsKeepsItsListsAndStructs() {
    assertThat(rows(json("[{'at': {'x': 1}, 'tags': ['a', 'b']}, {'at': {'x': 2.5}, 'tags': []}]")))
        .containsExactly(
            List.of(Map.of("x", 1.0), List.of("a", "b")), List.of(Map.of("x", 2.5), List.of()));
  }

  @Test
  void valuesThatNoNumberTypeHoldsExactlyBecomeText() {
    assertThat(rows(json("{'mixed': 1, 'id': 9007199254740993}\n{'mixed': true, 'id': 0.5}")))
        .containsExactly(List.of("1", "9007199254740993"), List.of("true", "0.5"));
  }

  @Test
  void aBadRowIsRefusedWithItsLine() {
    assertThatThrownBy(() -> json("{'a': 1}\n7\n"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("line 2: a row must be a JSON object");
    assertThatThrownBy(() -> json("{'a': 1}\n{'a': 2}\n{'a' 3}"))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("line 3", "not JSON");
  }

  @Test
  void aBadLineCanBeSkippedAndACutOffOneIsAWarning(@TempDir Path folder) throws IOException {
    List<InputException> warnings = new ArrayList<>();
    List<InputException> bad = new ArrayList<>();
    try (ByteSource bytes =
        ByteSource.of(
            Files.writeString(
                folder.resolve("t.jsonl"),
                "{'a': 1}\n{'a': 'x', oops}\n{'a': 2\n{'a': 3}\n{'a': tr".replace('\'', '"')))) {
      assertThat(
              rows(
                  Table.of(
                      newConverter()
                          .open(
                              bytes,
                              TextHints.NONE,
                              new TableListener(
                                  note -> {}, warnings::add, DamagePolicy.skip(bad::add))))))
          .containsExactly(List.of(1L), List.of(3L));
    }
    assertThat(bad).hasSize(2);
    assertThat(warnings).singleElement().asString().contains("line 5: truncated");
  }

  @Test
  void aLimitIsNamedInOurOwnWords() {
    assertThatThrownBy(() -> json("{'a': " + "[".repeat(100) + "]".repeat(100) + "}"))
        .hasMessageEndingWith(
            "line 1: its values are nested more than "
                + JsonRows.MAX_DEPTH
                + " deep, which is the limit");
  }
}
