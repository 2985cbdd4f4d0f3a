package dev.millrace.hub;

import dev.millrace.api.read.Reading;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.hub.net.JsonCodec;
import dev.millrace.internal.hub.HubStatus;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.query.Excerpt;
import io.grpc.ServerCall;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Sends a part of what the hub has, one recording after the other. */
final class ExportCall extends ThreadedCall {
  private final AtomicLong messages = new AtomicLong();

  ExportCall(HubContext hub, ServerCall<InputStream, InputStream> call) {
    super(hub, call);
  }

  @Override
  void serve() throws InterruptedException {
    Excerpt excerpt = new Excerpt(JsonCodec.read(request(), Selection.class), ChunkLimits.DEFAULT);
    for (StoreId id : excerpt.choose(hub.recordings().ids())) {
      try (Reading recording = open(id)) {
        if (recording != null) {
          excerpt.copy(recording, this::sendUnchecked);
        }
      }
    }
    notes(Stream.concat(reportDamage().stream(), excerpt.finish().stream()).toList());
  }

  private void sendUnchecked(Message message) {
    try {
      send(message);
      messages.incrementAndGet();
    } catch (InterruptedException e) {
      throw Calls.STOPPING.asRuntimeException();
    }
  }

  @Override
  HubStatus.Client status() {
    return new HubStatus.Client(address, "export", messages.get(), 0, 0);
  }
}
