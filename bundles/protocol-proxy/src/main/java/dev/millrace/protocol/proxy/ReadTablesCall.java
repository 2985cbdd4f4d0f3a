package dev.millrace.protocol.proxy;

import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.ThreadedCall;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.rrd.TableMessage;
import java.util.Optional;

/**
 * Rerun's {@code ReadTables}. It sends all kept tables, and then each table that is added or
 * replaced.
 */
final class ReadTablesCall extends ThreadedCall {
  private final HubTables.Feed feed;

  ReadTablesCall(CallStart start, HubTables tables) {
    super(start);
    this.feed = tables.follow();
  }

  @Override
  protected void serve() throws InterruptedException {
    request();
    sendHeaders();
    while (true) {
      awaitReady();
      Optional.ofNullable(feed.next())
          .flatMap(entry -> TableMessage.forViewer(entry, clients::warn))
          .ifPresent(this::reply);
    }
  }
}
