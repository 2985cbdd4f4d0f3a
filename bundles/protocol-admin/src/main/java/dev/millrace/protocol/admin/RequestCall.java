package dev.millrace.protocol.admin;

import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.ThreadedCall;
import dev.millrace.internal.transport.JsonCodec;

/** A call with one answer in JSON. */
final class RequestCall extends ThreadedCall {
  /** Works out the answer to a request. */
  @FunctionalInterface
  interface Answer {
    Object to(byte[] request) throws InterruptedException;
  }

  private final Answer answer;

  RequestCall(CallStart start, Answer answer) {
    super(start);
    this.answer = answer;
  }

  @Override
  protected void serve() throws InterruptedException {
    reply(JsonCodec.write(answer.to(request())));
  }
}
