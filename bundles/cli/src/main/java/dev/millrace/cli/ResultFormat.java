package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.cells.Csv;
import dev.millrace.cells.ResultWriter;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.internal.inputs.PlainTable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The formats in which a table is written. */
enum ResultFormat {
  TABLE,
  CSV,
  JSONL,
  ARROW,
  PARQUET;

  static ResultFormat ofFile(String file) {
    return switch (file.substring(file.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
      case "csv" -> CSV;
      case "jsonl", "ndjson" -> JSONL;
      case "arrow", "feather", "ipc" -> ARROW;
      case "parquet", "pq" -> PARQUET;
      default -> TABLE;
    };
  }

  boolean isBinary() {
    return this == ARROW || this == PARQUET;
  }

  /** Returns the number of rows. */
  long write(TableReader rows, OutputStream out, Csv csv, Services services) throws IOException {
    if (isBinary()) {
      Counted counted = new Counted(PlainTable.of(rows));
      services.plugins().converter(name().toLowerCase(Locale.ROOT)).write(counted, out);
      out.flush();
      return counted.rows;
    }
    Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    ResultWriter writer = new ResultWriter(rows, text);
    try {
      return this == TABLE ? writer.table() : this == CSV ? writer.csv(csv) : writer.jsonLines();
    } finally {
      text.flush();
    }
  }

  private static final class Counted implements TableReader {
    private final TableReader source;
    long rows;

    Counted(TableReader source) {
      this.source = source;
    }

    @Override
    public TableSchema schema() {
      return source.schema();
    }

    @Override
    public @Nullable List<Column> next() {
      List<Column> batch = source.next();
      rows += batch == null || batch.isEmpty() ? 0 : batch.get(0).length();
      return batch;
    }
  }
}
