package dev.millrace.itests.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.EntityPath;
import dev.millrace.converter.csv.CsvConverter;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.ipc.IpcWriter;
import dev.millrace.query.Queries;
import dev.millrace.rrd.RrdReader;
import dev.millrace.rrd.Rrds;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageEncoder;
import dev.millrace.rrd.wire.ProtoWriter;
import dev.millrace.store.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that arrives inside one of Rerun's messages. */
class ConversionTest {

  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();

  private Table csv(byte[] bytes, TextHints hints) throws IOException {
    try (ByteSource source = ByteSource.of(Files.write(folder.resolve("t.csv"), bytes))) {
      return Table.of(new CsvConverter().open(source, hints, notes::add));
    }
  }

  private Table csv(String text) throws IOException {
    return csv(text.getBytes(UTF_8), TextHints.NONE);
  }

  private static String at(
      StoreView store, String entity, String component, String timeline, long time) {
    CellRef cell = Queries.latestAt(store, EntityPath.parse(entity), component, timeline, time);
    return cell == null ? null : cell.cell().toString();
  }

  private static byte[] fileWith(Table table, Map<String, String> metadata) {
    byte[] stream = IpcWriter.write(table.schema().fields(), metadata, table.batches().get(0));
    ProtoWriter message =
        new ProtoWriter()
            .message(1, MessageEncoder.storeId(Recordings.STORE))
            .number(2, 1)
            .number(3, stream.length)
            .number(4, 1)
            .bytes(5, stream);
    return Recordings.concat(
        Framing.header(),
        Framing.prefix(Framing.CHUNK, message.size()),
        Arrays.copyOf(message.array(), message.size()));
  }

  @Test
  void aBatchInAMessageIsConvertedOnlyIfItSaysSo() throws IOException {
    Table table = csv("n,/a:v,/b:v\n3,1,2\n");
    StoreView store =
        MemoryStore.load(
                new RrdReader(
                    Rrds.stream(
                        fileWith(
                            table, Map.of(TableSchema.DATAFRAME, "true", "millrace:index", "n"))),
                    unfinished -> {}))
            .recordings()
            .get(0);
    assertThat(at(store, "/a", "v", "n", 3) + at(store, "/b", "v", "n", 3)).isEqualTo("[1][2]");
    assertThatThrownBy(
            () ->
                MemoryStore.load(
                    new RrdReader(
                        Rrds.stream(fileWith(table, Map.of("millrace:index", "n"))),
                        unfinished -> {})))
        .hasMessageContaining("no chunk");
  }
}
