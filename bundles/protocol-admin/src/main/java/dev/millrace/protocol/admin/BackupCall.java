package dev.millrace.protocol.admin;

import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.UploadCall;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.journal.Backup;
import dev.millrace.internal.transport.JsonCodec;
import java.util.stream.Stream;

/**
 * Lists the files of a consistent copy of the hub, and sends those that the client then asks for.
 */
final class BackupCall extends UploadCall {
  private final HubAdmin admin;

  BackupCall(CallStart start, HubAdmin admin) {
    super(start);
    this.admin = admin;
    client.showAs("export");
  }

  @Override
  protected void upload() throws InterruptedException {
    try (Backup backup = admin.backup()) {
      reply(JsonCodec.write(backup.listing()));
      byte[] wanted = receive();
      if (wanted != null) {
        backup.copy(
            Stream.of(JsonCodec.read(wanted, String[].class)).map(String::valueOf).toList(),
            bytes -> {
              awaitReady();
              reply(bytes);
            });
        pass.record("took a backup");
      }
    }
  }
}
