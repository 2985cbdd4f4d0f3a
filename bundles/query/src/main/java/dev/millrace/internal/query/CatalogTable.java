package dev.millrace.internal.query;

import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.Table;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.internal.hub.StoreStatus;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The table "catalog", which has a row for each recording, blueprint and table. */
public final class CatalogTable {
  public static final String NAME = "catalog";

  private static final DataType TEXT = DataType.of(TypeKind.UTF8);

  private final StateTable.Builder rows =
      StateTable.builder()
          .text("kind", "name", "application_id", "recording_id")
          .integers("entities", "rows", "store_bytes", "disk_rows")
          .columns(DataType.listOf(TEXT), "timelines")
          .integers("size_bytes")
          .columns(TimeType.TIMESTAMP.arrowType(), "start_time", "end_time")
          .columns(DataType.of(TypeKind.BOOL), "live")
          .columns(
              DataType.map(
                  new Field(
                      "entries",
                      DataType.struct(
                          List.of(new Field("key", TEXT, false), new Field("value", TEXT, true))),
                      false),
                  false),
              "properties");

  /** A recording without a name goes by its APPLICATION/ID. */
  public CatalogTable(List<StoreStatus> stores) {
    for (StoreStatus store : stores) {
      rows.row(
          store.kind(),
          Objects.requireNonNullElse(store.name(), store.id().toString()),
          store.applicationId(),
          store.recordingId(),
          store.entities(),
          store.rows(),
          store.memoryBytes(),
          store.diskRows(),
          List.copyOf(store.timelines().keySet()),
          store.sizeBytes(),
          store.startTime(),
          store.endTime(),
          store.live(),
          store.properties().entrySet().stream()
              .map(
                  property ->
                      Map.of("key", property.getKey(), "value", property.getValue().toString()))
              .toList());
    }
  }

  public void add(
      String kind,
      String name,
      @Nullable Long rowCount,
      @Nullable Long bytes,
      @Nullable Long diskRows) {
    rows.row(
        kind, name, null, null, null, rowCount, bytes, diskRows, null, bytes, null, null, null,
        null);
  }

  public Table build() {
    return rows.build().toTable();
  }
}
