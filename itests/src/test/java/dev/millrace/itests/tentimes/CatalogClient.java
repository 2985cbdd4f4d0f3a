package dev.millrace.itests.tentimes;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.hub.EntryIds;
import dev.millrace.internal.rrd.CatalogMessages;
import dev.millrace.internal.transport.Connections;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.internal.transport.Methods;
import dev.millrace.rrd.RrdReader;
import dev.millrace.rrd.Rrds;
import dev.millrace.rrd.wire.Framing;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor.MethodType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Calls Rerun's catalog protocol on the dataset "fleet", so that the check needs no Rerun. */
final class CatalogClient implements AutoCloseable {
  // Field numbers of the protocol's messages.
  private static final int PAYLOAD = 1;
  private static final int ALL_ENTITIES = 7;

  private final String url;
  private final ManagedChannel channel;

  CatalogClient(String url) {
    this.url = url;
    channel = Connections.to(HubUrl.parse(url), null).build();
  }

  /** Fetches the table of runs, and counts its rows. */
  long countRuns() throws IOException, InterruptedException {
    long runs = 0;
    for (ByteString part : call("ScanSegmentTable", UnknownFieldSet.getDefaultInstance())) {
      runs +=
          CatalogMessages.readPart(part.toByteArray(), 1 << 28).batches().stream()
              .mapToLong(batch -> batch.get(0).length())
              .sum();
    }
    return runs;
  }

  /** Fetches the list of a run's chunks, as the viewer does when it opens the run. */
  ByteString manifest(String run) throws IOException, InterruptedException {
    return call("GetRrdManifest", holding(holding(ByteString.copyFromUtf8(run)).toByteString()))
        .get(0);
  }

  /** Asks which chunks the runs have, and fetches them all. */
  Series download() throws IOException, InterruptedException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.writeBytes(Framing.header());
    UnknownFieldSet everything =
        UnknownFieldSet.newBuilder()
            .addField(ALL_ENTITIES, Field.newBuilder().addVarint(1).build())
            .build();
    for (ByteString chunkList : call("QueryDataset", everything)) {
      for (ByteString chunk : call("FetchChunks", holding(chunkList))) {
        file.writeBytes(Framing.prefix(Framing.CHUNK, chunk.size()));
        chunk.writeTo(file);
      }
    }
    // The reader warns that these bytes have no footer. A missing chunk would show in the count.
    return Series.in(new RrdReader(Rrds.stream(file.toByteArray()), warning -> {}));
  }

  private static UnknownFieldSet holding(ByteString payload) {
    return UnknownFieldSet.newBuilder()
        .addField(PAYLOAD, Field.newBuilder().addLengthDelimited(payload).build())
        .build();
  }

  /** Returns the payloads of all replies. */
  private List<ByteString> call(String method, UnknownFieldSet request)
      throws IOException, InterruptedException {
    Metadata headers = new Metadata();
    headers.put(
        Metadata.Key.of(Catalog.ENTRY_ID, Metadata.ASCII_STRING_MARSHALLER),
        EntryIds.text(EntryIds.ofDataset("fleet")));
    List<ByteString> payloads = new ArrayList<>();
    try (Exchange call =
        new Exchange(
            url,
            channel.newCall(
                Methods.method(Catalog.SERVICE, method, MethodType.SERVER_STREAMING),
                CallOptions.DEFAULT.withDeadlineAfter(5, TimeUnit.MINUTES)),
            headers)) {
      call.sendOnly(request.toByteArray());
      for (byte[] reply = call.receive(); reply != null; reply = call.receive()) {
        payloads.addAll(
            UnknownFieldSet.parseFrom(reply).getField(PAYLOAD).getLengthDelimitedList());
      }
    }
    return payloads;
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
