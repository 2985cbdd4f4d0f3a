package dev.millrace.hub;

import dev.millrace.hub.net.JsonCodec;
import io.grpc.ServerCall;
import java.io.InputStream;

/** A call with one answer in JSON. */
final class RequestCall extends ThreadedCall {
  /** Works out the answer to a request. */
  @FunctionalInterface
  interface Answer {
    Object to(byte[] request) throws InterruptedException;
  }

  private final Answer answer;

  RequestCall(HubContext hub, ServerCall<InputStream, InputStream> call, Answer answer) {
    super(hub, call);
    this.answer = answer;
  }

  @Override
  void serve() throws InterruptedException {
    reply(JsonCodec.write(answer.to(request())));
  }
}
