package dev.millrace.hub.client;

import dev.millrace.internal.journal.Backup;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.JsonCodec;
import java.util.List;
import java.util.Objects;

/** The client's side of a backup. */
final class RemoteBackup implements Backup {
  private final Exchange call;
  private final Listing listing;

  RemoteBackup(Exchange call) throws InterruptedException {
    this.call = call;
    this.listing =
        JsonCodec.read(Objects.requireNonNullElse(call.receive(), new byte[0]), Listing.class);
  }

  @Override
  public Listing listing() {
    return listing;
  }

  @Override
  public void copy(List<String> names, Receiver receiver) throws InterruptedException {
    call.sendOnly(JsonCodec.write(names));
    for (byte[] bytes = call.receive(); bytes != null; bytes = call.receive()) {
      receiver.accept(bytes);
    }
  }

  @Override
  public void close() {
    call.close();
  }
}
