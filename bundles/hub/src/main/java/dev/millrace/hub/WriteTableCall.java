package dev.millrace.hub;

import dev.millrace.internal.rrd.TableMessage;
import io.grpc.ServerCall;
import java.io.InputStream;
import java.util.Objects;

/** Rerun's {@code WriteTable}. As in its viewer, a table replaces the one of its name. */
final class WriteTableCall extends UploadCall {
  WriteTableCall(HubContext hub, ServerCall<InputStream, InputStream> call) {
    super(hub, call);
  }

  @Override
  void upload() throws InterruptedException {
    TableMessage message =
        TableMessage.read(
            Objects.requireNonNullElse(receive(), new byte[0]), hub.memory().message());
    new Catalog(hub).keep(message.name(), message.table().reader());
    reply(new byte[0]);
  }
}
