package dev.millrace.converter.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TextHints;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.service.component.annotations.Component;

/** Parquet, through Apache's own library, without Hadoop. */
@Component
public final class ParquetConverter implements DataframeConverter {
  /** Where Arrow's writers keep the types and metadata that Parquet has no place for. */
  static final String ARROW_SCHEMA = "ARROW:schema";

  @Override
  public String name() {
    return "parquet";
  }

  @Override
  public List<String> extensions() {
    return List.of("parquet", "pq");
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    return head.remaining() > 4
        && head.slice(head.position(), 4).equals(ByteBuffer.wrap("PAR1".getBytes(US_ASCII)))
        && head.get(head.position() + 4) < ' ';
  }

  @Override
  public TableReader open(ByteSource bytes, TextHints hints, Consumer<String> notes) {
    return ParquetTable.open(bytes);
  }

  @Override
  public void write(TableReader table, OutputStream out) throws IOException {
    ParquetOutput.write(table, out);
  }
}
