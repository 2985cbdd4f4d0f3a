package dev.millrace.converter.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.Table;
import dev.millrace.testkit.ConverterContract;

class CsvConverterTest extends ConverterContract {
  @Override
  protected DataframeConverter newConverter() {
    return new CsvConverter();
  }

  @Override
  protected byte[] sampleFile() {
    return "frame,site,level\n1,Köln,1.5\n2,Graz,\n3,Linz,-2.25\n".getBytes(UTF_8);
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
}
