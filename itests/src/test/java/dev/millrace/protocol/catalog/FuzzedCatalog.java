package dev.millrace.protocol.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.hub.EntryIds;
import dev.millrace.internal.ipc.IpcWriter;
import dev.millrace.internal.rrd.CatalogMessages;
import dev.millrace.itests.FuzzedInput;
import dev.millrace.protocol.catalog.wire.Wire;
import dev.millrace.rrd.wire.Payload;
import dev.millrace.rrd.wire.ProtoWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The fuzz targets for Rerun's catalog protocol. They are in this package to reach the parsers. */
public final class FuzzedCatalog {
  /** WatchEvents is left out, because it reads no request and never ends. */
  private static final List<String> METHODS =
      Stream.concat(HubCatalog.QUESTIONS.stream(), HubCatalog.STREAMS.stream())
          .filter(method -> !method.equals("WatchEvents"))
          .sorted()
          .toList();

  private static final String DATASET = EntryIds.text(EntryIds.ofDataset("fleet"));

  private FuzzedCatalog() {}

  /** Three parts: the number of a method, the header that names an entry, and the request. */
  public static void request(byte[] input) throws InterruptedException {
    List<byte[]> parts = FuzzedInput.parts(input, 3);
    call(
        METHODS.get(Math.floorMod(input.length == 0 ? 0 : input[0], METHODS.size())),
        new String(parts.get(1), UTF_8),
        parts.get(2));
  }

  /** The key of a chunk, which is then fetched. */
  public static void key(byte[] input) throws InterruptedException {
    Keys.Key key = Keys.read(ByteBuffer.wrap(input));
    if (!Keys.read(ByteBuffer.wrap(Keys.write(key.chunk(), key.isStatic()))).equals(key)) {
      throw new AssertionError(key + " does not read back as the same key");
    }
    call("FetchChunks", DATASET, fetch(input).toByteArray());
  }

  /** The header is the entry's id if it has 32 characters, and otherwise its name. */
  private static List<byte[]> call(String method, String entry, byte[] request)
      throws InterruptedException {
    List<byte[]> replies = new ArrayList<>();
    Table kept = keyTable(new byte[1]);
    new HubCatalog(FuzzedInput.recordings(), () -> Map.of("t", kept), 1 << 24)
        .answer(
            method,
            request,
            new Catalog.Call() {
              @Override
              public String header(String name) {
                return name.equals(Catalog.ENTRY_ID) == (entry.length() == 32) ? entry : null;
              }

              @Override
              public boolean isLocal() {
                return true;
              }

              @Override
              public void send(int field, byte[] bytes, int at, int length) {
                replies.add(Arrays.copyOfRange(bytes, at, at + length));
              }

              @Override
              public void pause() {}
            });
    return replies;
  }

  private static Table keyTable(byte[] key) {
    StateTable rows =
        StateTable.builder()
            .columns(DataType.of(TypeKind.BINARY), "chunk_key")
            .row((Object) key)
            .build();
    return new Table(new TableSchema(rows.fields(), Map.of()), List.of(rows.columns()));
  }

  /** The table is not compressed, so that the fuzzer can change its parts. */
  private static Wire.FetchChunksRequest fetch(byte[] key) {
    Table table = keyTable(key);
    byte[] stream = IpcWriter.write(table.schema().fields(), Map.of(), table.batches().get(0));
    ProtoWriter part = new Payload(1, stream.length, stream, 0, stream.length).toPart();
    return Wire.FetchChunksRequest.newBuilder()
        .addChunkInfos(ByteString.copyFrom(part.array(), 0, part.size()))
        .build();
  }

  public static List<byte[]> keys() throws InterruptedException {
    byte[] all = Wire.QueryDatasetRequest.newBuilder().setAllEntities(true).build().toByteArray();
    Table chunks = CatalogMessages.readPart(call("QueryDataset", DATASET, all).get(0), 1 << 24);
    Column keys =
        chunks
            .batches()
            .get(0)
            .get(chunks.schema().fields().stream().map(Field::name).toList().indexOf("chunk_key"));
    return IntStream.range(0, keys.length())
        .mapToObj(row -> ByteString.copyFrom((ByteBuffer) Values.get(keys, row)).toByteArray())
        .toList();
  }

  public static List<byte[]> requests() throws InterruptedException {
    Wire.QueryDatasetRequest.Index frame =
        Wire.QueryDatasetRequest.Index.newBuilder().setTimeline(name("frame")).build();
    return List.of(
        seed(
            "FindEntries",
            DATASET,
            Wire.FindEntriesRequest.newBuilder()
                .setFilter(Wire.FindEntriesRequest.Filter.newBuilder().setName("fleet").addKinds(1))
                .build()),
        seed("ReadDatasetEntry", DATASET, name("")),
        seed("GetDatasetSchema", "fleet", name("")),
        seed(
            "GetRrdManifest",
            DATASET,
            Wire.GetRrdManifestRequest.newBuilder().setSegment(name("a")).build()),
        seed(
            "ScanSegmentTable",
            DATASET,
            Wire.ScanSegmentTableRequest.newBuilder().addColumns(SegmentTable.ID).build()),
        seed(
            "ScanTable",
            DATASET,
            Wire.TableRequest.newBuilder()
                .setId(Entries.toWire(EntryIds.of("table", "t")))
                .build()),
        seed("FetchChunks", DATASET, fetch(keys().get(0))),
        seed(
            "QueryDataset",
            DATASET,
            Wire.QueryDatasetRequest.newBuilder()
                .addSegments(name("a"))
                .addEntities(name("/speed"))
                .setQuery(
                    Wire.QueryDatasetRequest.Query.newBuilder()
                        .setLatestAt(
                            Wire.QueryDatasetRequest.LatestAt.newBuilder().setIndex(frame).setAt(1))
                        .setRange(
                            Wire.QueryDatasetRequest.Range.newBuilder()
                                .setIndex(frame)
                                .setEnds(
                                    Wire.QueryDatasetRequest.Range.Ends.newBuilder()
                                        .setStart(1)
                                        .setEnd(2))))
                .build()));
  }

  private static Wire.Name name(String text) {
    return Wire.Name.newBuilder().setText(text).build();
  }

  private static byte[] seed(String method, String entry, MessageLite request) {
    return FuzzedInput.joined(
        new byte[] {(byte) METHODS.indexOf(method)}, entry.getBytes(UTF_8), request.toByteArray());
  }
}
