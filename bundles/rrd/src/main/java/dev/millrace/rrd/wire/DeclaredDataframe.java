package dev.millrace.rrd.wire;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.Table;
import dev.millrace.chunk.RowId;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.internal.ipc.IpcReader;
import java.util.ArrayList;
import java.util.List;

/** Converts a message's Arrow batch to chunks, if its schema marks it as a dataframe. */
final class DeclaredDataframe {
  private DeclaredDataframe() {}

  static List<Message> convert(StoreId store, byte[] stream, RowId firstId) {
    Table table = new IpcReader(stream, 0, stream.length, true).readTable();
    List<Message> chunks = new ArrayList<>();
    new Conversion(
            table.reader(),
            "the dataframe",
            "dataframe",
            store,
            ConversionOptions.of(table.schema().metadata()),
            note -> {})
        .withoutStoreInfo()
        .countingFrom(firstId)
        .forEach(chunks::add);
    return chunks;
  }
}
