package dev.millrace.protocol.proxy;

import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.UploadCall;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.rrd.TableMessage;
import java.util.Objects;

/** Rerun's {@code WriteTable}. As in its viewer, a table replaces the one of its name. */
final class WriteTableCall extends UploadCall {
  private final HubTables tables;

  WriteTableCall(CallStart start, HubTables tables) {
    super(start);
    this.tables = tables;
  }

  @Override
  protected void upload() throws InterruptedException {
    TableMessage message =
        TableMessage.read(
            Objects.requireNonNullElse(receive(), new byte[0]),
            clients.limits().memory().message());
    tables.keep(message.name(), message.table().reader());
    reply(new byte[0]);
  }
}
