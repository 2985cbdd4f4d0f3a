package com.example.alarm;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TextHints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.service.component.annotations.Component;

/** A converter that gives a row for each byte of a file, written against the API of 0.1.0. */
@Component
public final class ByteRows implements DataframeConverter {
  @Override
  public String name() {
    return "byte-rows";
  }

  @Override
  public List<String> extensions() {
    return List.of("bytes");
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    return head.hasRemaining() && head.get(head.position()) == 1;
  }

  @Override
  public TableReader open(ByteSource bytes, TextHints hints, Consumer<String> notes) {
    var table = StateTable.builder().integers("value");
    try {
      byte[] one = new byte[1];
      for (long position = 0; bytes.read(position, one, 0, 1) > 0; position++) {
        table.row((long) one[0]);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return table.build().toTable().reader();
  }
}
