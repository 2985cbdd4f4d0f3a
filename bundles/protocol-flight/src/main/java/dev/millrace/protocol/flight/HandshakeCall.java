package dev.millrace.protocol.flight;

import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.UploadCall;

/**
 * Flight's {@code Handshake}. A token goes in each call's headers, so the hub answers each request
 * with an empty token.
 */
final class HandshakeCall extends UploadCall {
  HandshakeCall(CallStart start) {
    super(start);
  }

  @Override
  protected void upload() throws InterruptedException {
    // Some clients wait for the answer before they end their side of the call.
    sendHeaders();
    while (receive() != null) {
      awaitReady();
      reply(new byte[0]);
    }
  }
}
