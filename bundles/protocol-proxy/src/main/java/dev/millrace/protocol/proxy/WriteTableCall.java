package dev.millrace.protocol.proxy;

import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.UploadCall;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.rrd.TableMessage;
import dev.millrace.internal.transport.Methods;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rerun's {@code WriteTable}. As in Rerun's viewer, a table replaces any earlier one of the same
 * name.
 */
final class WriteTableCall extends UploadCall {
  private final HubTables tables;
  private final @Nullable String time;

  WriteTableCall(CallStart start, HubTables tables) {
    super(start);
    this.tables = tables;
    this.time = start.headers().get(Methods.TABLE_TIME);
  }

  @Override
  protected void upload() throws InterruptedException {
    TableMessage message =
        TableMessage.read(
            Objects.requireNonNullElse(receive(), new byte[0]),
            clients.limits().memory().message());
    if (time != null && time.matches("[0-9]{1,15}")) {
      tables.keepCopy(message.name(), message.table().reader(), Long.parseLong(time));
    } else {
      tables.keep(message.name(), message.table().reader());
    }
    reply(new byte[0]);
  }
}
