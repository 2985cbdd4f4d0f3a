package dev.millrace.itests.hub;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import dev.millrace.arrow.Arrows;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.internal.transport.Connections;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.ActionType;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.CallOptions;
import org.apache.arrow.flight.Criteria;
import org.apache.arrow.flight.FlightCallHeaders;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.HeaderCallOption;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.PutResult;
import org.apache.arrow.flight.SyncPutListener;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.FlightServiceGrpc;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Arrow Java's own Flight client uses a hub. */
@Timeout(120)
@SuppressWarnings("try") // Flight's close methods throw any exception
class FlightClientIT {
  private static HubProcess hub;
  private static BufferAllocator allocator;
  private static FlightClient client;

  @BeforeAll
  static void connect(@TempDir Path folder) throws Exception {
    hub = new HubProcess(folder, "--memory-limit", "64MB", "--no-console");
    allocator = new RootAllocator();
    client =
        FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", hub.port)).build();
  }

  @AfterAll
  static void disconnect() throws Exception {
    try (HubProcess ending = hub) {
      client.close();
      allocator.close();
      assertThat(ending.log()).doesNotContain("\tat ", "its call failed");
    }
  }

  /** The speed is half the frame's number. */
  private static VectorSchemaRoot drive(int rows) {
    BigIntVector frame = new BigIntVector("frame", allocator);
    Float8Vector speed = new Float8Vector("speed", allocator);
    for (int row = 0; row < rows; row++) {
      frame.setSafe(row, row);
      speed.setSafe(row, row / 2.0);
    }
    VectorSchemaRoot vectors =
        new VectorSchemaRoot(
            new Schema(
                List.of(frame.getField(), speed.getField()), Map.of("millrace:index", "frame")),
            List.of(frame, speed),
            0);
    vectors.setRowCount(rows);
    return vectors;
  }

  private static List<Double> speeds(int rows) {
    return IntStream.range(0, rows).mapToObj(row -> row / 2.0).toList();
  }

  private static JsonNode put(
      String kind, String name, VectorSchemaRoot vectors, Dictionary... dictionaries)
      throws Exception {
    try (vectors;
        SyncPutListener replies = new SyncPutListener()) {
      var upload =
          client.startPut(
              FlightDescriptor.path(kind, name),
              vectors,
              new DictionaryProvider.MapDictionaryProvider(dictionaries),
              replies);
      upload.putNext();
      upload.completed();
      try (PutResult reply = replies.read()) {
        String json = UTF_8.decode(reply.getApplicationMetadata().nioBuffer()).toString();
        upload.getResult();
        return new ObjectMapper().readTree(json);
      }
    }
  }

  private static Ticket ticket(String json) {
    return new Ticket(json.replace('\'', '"').getBytes(UTF_8));
  }

  private static List<Object> lastColumn(Ticket ticket) throws Exception {
    List<Object> values = new ArrayList<>();
    try (FlightStream stream = client.getStream(ticket)) {
      while (stream.next()) {
        List<Column> batch =
            Arrows.table(stream.getRoot(), stream.getDictionaryProvider()).batches().get(0);
        values.addAll(Values.list(batch.get(batch.size() - 1), 0, stream.getRoot().getRowCount()));
      }
    }
    return values;
  }

  private static JsonNode act(String type, String body, CallOption... options) throws IOException {
    List<byte[]> results = new ArrayList<>();
    client
        .doAction(new Action(type, body.getBytes(UTF_8)), options)
        .forEachRemaining(result -> results.add(result.getBody()));
    assertThat(results).hasSize(1);
    return new ObjectMapper().readTree(results.get(0));
  }

  private static CallOption bearer(String token) {
    FlightCallHeaders headers = new FlightCallHeaders();
    headers.insert("authorization", "Bearer " + token);
    return new HeaderCallOption(headers);
  }

  private static void assertFails(FlightStatusCode code, String text, ThrowingCallable call) {
    assertThatExceptionOfType(FlightRuntimeException.class)
        .isThrownBy(call)
        .withMessageContaining(text)
        .satisfies(failure -> assertThat(failure.status().code()).isEqualTo(code));
  }

  /** FlightClient cannot compress, so this sends Arrow Java's batch through its generated stub. */
  private static Status putCompressed(
      String name, int rows, CodecType codec, UnaryOperator<byte[]> change) throws Exception {
    ManagedChannel channel = Connections.to(HubUrl.parse(hub.url), null).build();
    try (VectorSchemaRoot vectors = drive(rows);
        ArrowRecordBatch batch =
            new VectorUnloader(
                    vectors, true, CommonsCompressionFactory.INSTANCE.createCodec(codec), true)
                .getRecordBatch()) {
      ByteArrayOutputStream body = new ByteArrayOutputStream();
      MessageSerializer.writeBatchBuffers(new WriteChannel(Channels.newChannel(body)), batch);
      assertThat(body.size()).as("compressed bytes").isLessThan(rows * 12);
      var call =
          ClientCalls.blockingBidiStreamingCall(
              channel, FlightServiceGrpc.getDoPutMethod(), io.grpc.CallOptions.DEFAULT);
      call.write(
          Flight.FlightData.newBuilder()
              .setFlightDescriptor(
                  Flight.FlightDescriptor.newBuilder()
                      .setType(Flight.FlightDescriptor.DescriptorType.PATH)
                      .addPath("dataframe")
                      .addPath(name))
              .setDataHeader(
                  ByteString.copyFrom(
                      MessageSerializer.serializeMetadata(vectors.getSchema(), IpcOption.DEFAULT)))
              .build());
      call.write(
          Flight.FlightData.newBuilder()
              .setDataHeader(
                  ByteString.copyFrom(
                      MessageSerializer.serializeMetadata(batch, IpcOption.DEFAULT)))
              .setDataBody(ByteString.copyFrom(change.apply(body.toByteArray())))
              .build());
      call.halfClose();
      assertThat(call.read().getAppMetadata().toStringUtf8()).contains("\"rows\":" + rows);
      return Status.OK;
    } catch (StatusException e) {
      return e.getStatus();
    } finally {
      channel.shutdownNow();
    }
  }

  @Test
  void aDataframeIsSentListedDescribedAndQueried() throws Exception {
    assertThat(put("dataframe", "app/drive", drive(100_000)).get("rows").asLong())
        .isEqualTo(100_000);
    assertThat(lastColumn(ticket("{'recording': 'drive', 'index': 'frame', 'flat': true}")))
        .isEqualTo(speeds(100_000));

    FlightDescriptor path = FlightDescriptor.path("dataframe", "app/drive");
    assertThat(client.listFlights(Criteria.ALL))
        .extracting(FlightInfo::getDescriptor)
        .contains(path, FlightDescriptor.path("table", "catalog"));
    FlightInfo info = client.getInfo(path);
    assertThat(client.getSchema(path).getSchema())
        .isEqualTo(info.getSchemaOptional().orElseThrow());
    assertThat(lastColumn(info.getEndpoints().get(0).getTicket())).hasSize(100_000);

    Ticket flat =
        ticket("{'recording': 'drive', 'index': 'frame', 'flat': true, 'from': 5, 'to': 5}");
    try (FlightStream stream = client.getStream(flat)) {
      assertThat(
              client.getSchema(FlightDescriptor.command(flat.getBytes())).getSchema().getFields())
          .isEqualTo(stream.getSchema().getFields());
    }
  }

  @Test
  void aTableKeepsItsDictionary() throws Exception {
    ArrowType.Int keyType = new ArrowType.Int(32, true);
    DictionaryEncoding encoding = new DictionaryEncoding(9, false, keyType);
    try (VarCharVector words = new VarCharVector("words", allocator)) {
      words.setSafe(0, "idle".getBytes(UTF_8));
      words.setSafe(1, "moving".getBytes(UTF_8));
      words.setValueCount(2);
      IntVector keys = new IntVector("state", new FieldType(true, keyType, encoding), allocator);
      keys.setSafe(0, 1);
      keys.setSafe(2, 0);
      keys.setValueCount(3);
      put("table", "states", VectorSchemaRoot.of(keys), new Dictionary(words, encoding));
    }
    assertThat(lastColumn(ticket("{'table': 'states'}"))).containsExactly("moving", null, "idle");
    assertThat(client.getInfo(FlightDescriptor.path("table", "states")).getRecords()).isEqualTo(3);
  }

  @Test
  void lateNotesComeInAnEmptyBatch() throws Exception {
    put("dataframe", "twice", drive(1));
    VectorSchemaRoot again = drive(1);
    ((Float8Vector) again.getVector(1)).set(0, 7);
    put("dataframe", "twice", again);
    String notes = "";
    try (FlightStream stream =
        client.getStream(ticket("{'recording': 'twice', 'index': 'frame'}"))) {
      while (stream.next()) {
        notes =
            stream.getRoot().getRowCount() > 0
                ? ""
                : UTF_8.decode(stream.getLatestMetadata().nioBuffer()).toString();
      }
    }
    assertThat(notes).contains("collapsed");
  }

  @ParameterizedTest
  @EnumSource(names = {"LZ4_FRAME", "ZSTD"})
  void aCompressedBatchIsStoredAndADamagedOneRefused(CodecType codec) throws Exception {
    assertThat(putCompressed(codec.name(), 2000, codec, body -> body)).isEqualTo(Status.OK);
    assertThat(lastColumn(ticket("{'recording': '" + codec + "', 'index': 'frame', 'flat': true}")))
        .isEqualTo(speeds(2000));

    Status damaged =
        putCompressed(
            "damaged",
            2000,
            codec,
            body -> {
              Arrays.fill(body, body.length / 4, body.length, (byte) 0x55);
              return body;
            });
    assertThat(damaged.getCode()).as("%s", damaged).isEqualTo(Status.Code.INVALID_ARGUMENT);
  }

  @Test
  void aBatchThatUnpacksToMoreThanAMessageIsRefused() throws Exception {
    Status refused = putCompressed("large", 600_000, CodecType.ZSTD, body -> body);
    assertThat(refused.getCode()).isEqualTo(Status.Code.INVALID_ARGUMENT);
    assertThat(refused.getDescription()).contains("the unpacked size of a batch", "8000000");
  }

  @Test
  void bothKindsOfHandshakeSucceed() throws Exception {
    try (FlightClient other =
        FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", hub.port)).build()) {
      other.handshake(CallOptions.timeout(30, TimeUnit.SECONDS));
      other.authenticateBasic("anyone", "anything");
      assertThat(other.listActions()).isNotEmpty();
    }
  }

  @Test
  void actionsAreListedAndThoseThatDeleteNeedTheToken() throws Exception {
    assertThat(client.listActions())
        .extracting(ActionType::getType)
        .containsExactly("status", "drop", "drop_table");
    assertThat(act("status", "").has("memory")).isTrue();
    assertFails(FlightStatusCode.NOT_FOUND, "the actions are: status", () -> act("restart", ""));

    CallOption admin = bearer(hub.token());
    for (String kind : List.of("dataframe", "table")) {
      String action = kind.equals("table") ? "drop_table" : "drop";
      FlightDescriptor path = FlightDescriptor.path(kind, "app/doomed");
      put(kind, "app/doomed", drive(3));
      assertFails(FlightStatusCode.UNAUTHENTICATED, "admin-token", () -> act(action, "app/doomed"));
      assertFails(
          FlightStatusCode.UNAUTHENTICATED,
          "admin-token",
          () -> act(action, "app/doomed", bearer("wrong")));
      assertThat(client.getInfo(path).getDescriptor()).isEqualTo(path);
      assertThat(act(action, "app/doomed", admin).get("name").asText()).isEqualTo("app/doomed");
      assertFails(FlightStatusCode.NOT_FOUND, "app/doomed", () -> client.getInfo(path));
      assertFails(FlightStatusCode.NOT_FOUND, "app/doomed", () -> act(action, "app/doomed", admin));
    }
  }

  @Test
  void anUnknownFlightIsNotFoundAndAWrongRequestIsInvalid() throws Exception {
    for (String kind : List.of("dataframe", "table", "frames")) {
      assertFails(
          FlightStatusCode.NOT_FOUND,
          "",
          () -> client.getInfo(FlightDescriptor.path(kind, "missing")));
      assertFails(
          FlightStatusCode.NOT_FOUND,
          "",
          () -> client.getSchema(FlightDescriptor.path(kind, "missing")));
    }
    assertFails(
        FlightStatusCode.NOT_FOUND,
        "unknown table 'missing'",
        () -> lastColumn(ticket("{'table': 'missing'}")));
    assertFails(
        FlightStatusCode.NOT_FOUND,
        "unknown recording 'missing'",
        () -> lastColumn(ticket("{'recording': 'missing', 'index': 'frame'}")));

    put("dataframe", "one/same", drive(1));
    put("dataframe", "two/same", drive(1));
    assertFails(
        FlightStatusCode.INVALID_ARGUMENT,
        "choose one",
        () -> lastColumn(ticket("{'recording': 'same', 'index': 'frame'}")));
    assertFails(
        FlightStatusCode.INVALID_ARGUMENT,
        "unknown timeline",
        () -> lastColumn(ticket("{'recording': 'one/same', 'index': 'tick'}")));
    assertFails(
        FlightStatusCode.UNIMPLEMENTED,
        "",
        () -> client.pollInfo(FlightDescriptor.path("table", "catalog")));

    Run query = Run.millrace("query", hub.url, "--table", "missing");
    assertThat(query.code()).as(query.err()).isEqualTo(2);
  }
}
