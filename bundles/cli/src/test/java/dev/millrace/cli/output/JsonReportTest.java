package dev.millrace.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cells.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonReportTest {
  record Inner(String entityPath, String error) {}

  record Outer(long inputBytes, double seconds, List<Inner> perEntity, Json.Content exact) {}

  @Test
  void partsBecomeOneObjectWithNamesInSnakeCase() throws IOException {
    Outer outer =
        new Outer(
            3, 0.5, List.of(new Inner("/a\u001b", null)), json -> json.writeNumber("1.000000001"));
    assertThat(JsonReport.of(outer, Map.of(), Map.of("userName", Map.of("keptAsIs", 1))))
        .isEqualToIgnoringCase(
            "{'input_bytes':3,'seconds':0.5,'per_entity':[{'entity_path':'/a\\u001b','error':null}],'exact':1.000000001,'userName':{'keptAsIs':1}}"
                .replace('\'', '"'));
  }
}
