package dev.millrace.protocol.proxy;

import dev.millrace.api.store.Message;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.ThreadedCall;
import dev.millrace.internal.hub.Hub;

/**
 * Rerun's {@code ReadMessages}, which feeds a live viewer. It fetches more data only when the
 * viewer has read what was sent, so a slow viewer never holds up writers.
 */
final class ReadCall extends ThreadedCall {
  private final Hub hub;

  ReadCall(CallStart start, Hub hub) {
    super(start);
    this.hub = hub;
  }

  @Override
  protected void serve() throws InterruptedException {
    request();
    sendHeaders();
    try (Hub.Feed feed = hub.follow(client)) {
      while (true) {
        awaitReady();
        Message next = feed.next();
        if (next != null) {
          send(next);
        }
      }
    }
  }
}
