package dev.millrace.internal.inputs;

import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.Timeline;
import dev.millrace.dataframe.ConversionOptions;
import java.util.List;

/** How tables are to be read. It is told what each input turns out to be, and may refuse it. */
public interface TableSettings {
  TextHints hints();

  ConversionOptions conversion();

  void sawRecording(String input);

  void sawTable(String input, String format, TableSchema schema, List<Timeline> timelines);
}
