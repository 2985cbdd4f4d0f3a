package dev.millrace.cli;

import dev.millrace.api.store.StoreId;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import java.util.List;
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
  public void drop(StoreId recording) throws InterruptedException {
    hub.drop(recording.toString(), token.apply(hub));
  }

  @Override
  public int drop(StoreId recording, List<String> contents) throws InterruptedException {
    return hub.drop(recording.toString(), contents, token.apply(hub)).size();
  }

  @Override
  public void close() {
    hub.close();
  }
}
