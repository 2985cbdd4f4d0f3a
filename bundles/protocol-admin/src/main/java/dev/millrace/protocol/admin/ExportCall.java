package dev.millrace.protocol.admin;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.ReadingCall;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.internal.transport.JsonCodec;
import java.util.stream.Stream;

/** Sends the selected data of the hub, one recording after the other. */
final class ExportCall extends ReadingCall {

  private final HubTables tables;

  ExportCall(CallStart start, Recordings recordings, HubTables tables) {
    super(start, recordings);
    this.tables = tables;
    client.showAs("export");
  }

  @Override
  protected void serve() throws InterruptedException {
    Selection selection = JsonCodec.read(request(), Selection.class);
    Excerpt excerpt = new Excerpt(selection, ChunkLimits.DEFAULT);
    for (StoreId id : excerpt.choose(recordings)) {
      try (Reading recording = open(id)) {
        if (recording != null) {
          excerpt.copy(recording, this::sendUnchecked);
        }
      }
    }
    notes(Stream.concat(reportDamage().stream(), excerpt.finish().stream()).toList());
    selection.noteOnTables(tables.kept().keySet()).ifPresent(this::note);
  }

  private void sendUnchecked(Message message) {
    try {
      send(message);
      client.countMessages(1);
    } catch (InterruptedException e) {
      throw STOPPING.asRuntimeException();
    }
  }
}
