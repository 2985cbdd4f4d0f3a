package dev.millrace.cli;

import dev.millrace.api.store.StoreId;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Changes the recordings of a hub in another process. */
record HubEditor(HubClient hub, Function<HubClient, String> token) implements RunEditor {
  @Override
  public List<StoreStatus> stores(RecordingChoice choice) throws InterruptedException {
    return hub.stores(choice);
  }

  @Override
  public void tag(List<StoreId> recordings, List<String> properties) throws InterruptedException {
    hub.tag(recordings.stream().map(StoreId::toString).toList(), properties);
  }

  @Override
  public void drop(List<StoreId> recordings, Progress progress)
      throws IOException, InterruptedException {
    hub.dropAll(recordings.stream().map(StoreId::toString).toList(), token.apply(hub));
    for (StoreId recording : recordings) {
      progress.dropped(recording);
    }
  }

  @Override
  public Map<String, Integer> drop(List<StoreId> recordings, List<String> contents)
      throws InterruptedException {
    return hub.drop(
        recordings.stream().map(StoreId::toString).toList(), contents, token.apply(hub));
  }

  @Override
  public void close() {
    hub.close();
  }
}
