package dev.millrace.cli;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.TableListener;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.inputs.Input;
import dev.millrace.internal.inputs.RecordingMerge;
import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The recording that {@code send --recording} adds to. If the hub already has that recording, its
 * store info and the types of its timelines stay as they are.
 */
final class SendTarget {
  private final StoreId store;
  private final boolean exists;
  private final List<Timeline> timelines = new ArrayList<>();

  SendTarget(String name, HubClient hub) throws InterruptedException {
    List<StoreStatus> found =
        hub.stores().stream()
            .filter(
                known ->
                    known.kind().equals(StoreId.Kind.RECORDING.toString())
                        && known.id().isNamed(name))
            .toList();
    if (found.size() > 1) {
      throw new QueryException(
          "several recordings have the id '" + name + "', so give APPLICATION/ID");
    }
    exists = !found.isEmpty();
    store = exists ? found.get(0).id() : StoreId.named(name);
    if (store.applicationId().isEmpty() || store.recordingId().isEmpty()) {
      throw new QueryException(
          "--recording must be ID or APPLICATION/ID, and neither part may be empty");
    }
    found.forEach(
        known ->
            known
                .timelines()
                .forEach(
                    (timeline, type) ->
                        timelines.add(
                            new Timeline(
                                timeline, TimeType.valueOf(type.toUpperCase(Locale.ROOT))))));
  }

  MessageSource table(Input input, TableListener listener) {
    Conversion table = input.table(store, listener);
    table.requireFitting(timelines);
    return exists ? table.withoutStoreInfo() : table;
  }

  MessageSource moved(MessageSource source, String input) {
    RecordingMerge merge = new RecordingMerge(store, timelines);
    return maxMessages -> {
      MessageBatch batch = source.next(maxMessages);
      return batch == null
          ? null
          : batch.map(
              message ->
                  message instanceof Message.RaiseHorizon
                          || (exists
                              && message instanceof Message.SetStoreInfo
                              && !message.store().isBlueprint())
                      ? null
                      : merge.move(message, input),
              problem -> {});
    };
  }
}
