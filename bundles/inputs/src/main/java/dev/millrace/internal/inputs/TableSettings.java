package dev.millrace.internal.inputs;

import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.internal.dataframe.Conversion;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The user's settings for reading tables and imported files. They are told what each input turns
 * out to be, and may then throw if an option has no effect on any input.
 */
public interface TableSettings {
  TextHints hints();

  ConversionOptions conversion();

  /** The converter that the user has named; null to choose one for each file. */
  @Nullable String format();

  void sawRecording(String input);

  void sawTable(String input, String format, TableSchema schema, Conversion conversion);

  /**
   * The options for an input that an importer reads: those that the user has given and that it
   * takes.
   */
  Map<String, List<String>> optionsFor(String input, RecordingImporter importer);
}
