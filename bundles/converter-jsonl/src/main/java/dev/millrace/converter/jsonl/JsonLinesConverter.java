package dev.millrace.converter.jsonl;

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

/** JSON Lines: an object per row. One array of objects does too. */
@Component
public final class JsonLinesConverter implements DataframeConverter {
  @Override
  public String name() {
    return "jsonl";
  }

  @Override
  public List<String> extensions() {
    return List.of("jsonl", "ndjson", "json");
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    String text = Texts.preview(head);
    return text != null && text.matches("(?s)\\s*+\\[?\\s*+\\{\\s*+\".*");
  }

  @Override
  public TableReader open(ByteSource bytes, TextHints hints, Consumer<String> notes) {
    return open(bytes, hints, TableListener.of(notes));
  }

  @Override
  public TableReader open(ByteSource bytes, TextHints hints, TableListener listener) {
    return new JsonTable(bytes, hints, listener);
  }
}
