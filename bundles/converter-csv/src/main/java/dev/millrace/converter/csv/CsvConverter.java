package dev.millrace.converter.csv;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableListener;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TextHints;
import dev.millrace.dataframe.text.Texts;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.service.component.annotations.Component;

/** CSV and TSV, as programs and spreadsheets write them. */
@Component
public final class CsvConverter implements DataframeConverter {
  @Override
  public String name() {
    return "csv";
  }

  @Override
  public List<String> extensions() {
    return List.of("csv", "tsv", "tab", "txt", "lvm");
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    String text = Texts.preview(head);
    return text != null
        && !text.stripLeading().matches("(?s)[{<].*|\\[\\s*[\\[{\"\\d].*")
        && (isTable(text, 4 << 10) || isTable(text, HEAD_BYTES));
  }

  private static boolean isTable(String text, int chars) {
    return Dialect.of(
            text.substring(0, Math.min(chars, text.length())), text.length() < chars, 0, null)
        .isConvincing();
  }

  @Override
  public TableReader open(ByteSource bytes, TextHints hints, Consumer<String> notes) {
    return open(bytes, hints, TableListener.of(notes));
  }

  @Override
  public TableReader open(ByteSource bytes, TextHints hints, TableListener listener) {
    return CsvTable.open(bytes, hints, listener);
  }
}
