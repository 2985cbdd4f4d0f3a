package dev.millrace.sql;

import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.Table;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.read.RecordingProperties;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table "recordings": a row for each recording, and a column for each property. */
final class RecordingsTable {
  private RecordingsTable() {}

  static Table of(List<StoreStatus> stores) {
    List<StoreStatus> recordings =
        stores.stream().filter(store -> !store.id().isBlueprint()).toList();
    SortedMap<String, TypeKind> properties = new TreeMap<>();
    recordings.stream()
        .flatMap(store -> store.properties().entrySet().stream())
        .collect(Collectors.groupingBy(Map.Entry::getKey))
        .forEach(
            (key, values) ->
                properties.put(
                    key, RecordingProperties.commonKind(values.stream().map(Map.Entry::getValue))));
    StateTable.Builder rows =
        StateTable.builder()
            .text("application_id", "recording_id", "name")
            .columns(TimeType.TIMESTAMP.arrowType(), "start_time", "end_time")
            .columns(DataType.of(TypeKind.BOOL), "live")
            .integers("rows", "size_bytes");
    properties.forEach((key, kind) -> rows.columns(DataType.of(kind), key));
    for (StoreStatus store : recordings) {
      List<@Nullable Object> row =
          new ArrayList<>(
              Arrays.asList(
                  store.applicationId(),
                  store.recordingId(),
                  store.name(),
                  store.startTime(),
                  store.endTime(),
                  store.live(),
                  store.rows(),
                  store.sizeBytes()));
      properties.forEach(
          (key, kind) ->
              row.add(
                  kind == TypeKind.UTF8
                      ? Objects.toString(store.properties().get(key), null)
                      : store.properties().get(key)));
      rows.row(row.toArray());
    }
    return rows.build().toTable();
  }
}
