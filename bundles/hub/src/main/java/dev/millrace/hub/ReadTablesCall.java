package dev.millrace.hub;

import dev.millrace.api.table.Table;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.rrd.TableMessage;
import io.grpc.ServerCall;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/** Rerun's {@code ReadTables}: the kept tables, and then each that comes or is replaced. */
final class ReadTablesCall extends ThreadedCall {
  private static final long POLL_MILLIS = 100;

  /** Weak, so that a viewer keeps no table alive that was dropped. */
  private final Map<String, WeakReference<Table>> sent = new HashMap<>();

  ReadTablesCall(HubContext hub, ServerCall<InputStream, InputStream> call) {
    super(hub, call);
  }

  @Override
  void serve() throws InterruptedException {
    request();
    sendHeaders();
    hub.gate().await();
    while (true) {
      awaitReady();
      if (!sendOne()) {
        Thread.sleep(POLL_MILLIS);
      }
    }
  }

  private boolean sendOne() {
    sent.values().removeIf(table -> table.refersTo(null));
    for (TableStore.Entry entry : hub.tables().tables()) {
      WeakReference<Table> known = sent.get(entry.name());
      if (known == null || !known.refersTo(entry.table())) {
        sent.put(entry.name(), new WeakReference<>(entry.table()));
        try {
          reply(new TableMessage(entry.name(), entry.table()).toBytes());
        } catch (MillraceException e) {
          hub.log()
              .warnOfClient(
                  "table '" + entry.name() + "' cannot be sent to a viewer: " + e.getMessage());
        }
        return true;
      }
    }
    return false;
  }
}
