package dev.millrace.protocol.catalog;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.ReadingException;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.Table;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.internal.grpc.Call;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.hub.Catalog.Refusal;
import dev.millrace.internal.hub.EntryIds;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.rrd.CatalogMessages;
import dev.millrace.protocol.catalog.wire.Wire;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Answers the calls of Rerun's catalog from a hub's recordings and kept tables. */
@Component
public final class HubCatalog implements Catalog {
  /** The methods that give several replies. */
  static final Set<String> STREAMS =
      Set.of(
          "ScanSegmentTable",
          "GetRrdManifest",
          "QueryDataset",
          "FetchChunks",
          "ScanTable",
          "WatchEvents");

  static final Set<String> QUESTIONS =
      Set.of(
          "Version",
          "WhoAmI",
          "FindEntries",
          "ReadDatasetEntry",
          "GetSegmentTableSchema",
          "GetDatasetSchema",
          "ReadTableEntry",
          "GetTableSchema");

  /**
   * The methods that would change the read-only catalog, each with advice on what to do instead.
   */
  static final Map<String, String> CHANGES =
      Map.of(
          "CreateDatasetEntry",
              "log to the hub under a new application id, or use `millrace send` with a ‹recording› of APPLICATION/ID",
          "RegisterWithDataset",
              "use `millrace send FILE`, or have `millrace serve` offer its folder",
          "WriteChunks", "log to the hub, or use `millrace send FILE`",
          "UnregisterFromDataset", "use `millrace drop`",
          "DeleteEntry", "use `millrace drop`",
          "UpdateEntry", "`millrace tag` sets a recording's name and properties",
          "UpdateDatasetEntry", "send a blueprint to the hub, or use `millrace send FILE.rbl`",
          "CreateTableEntry", "put the table through Arrow Flight, or use `millrace send FILE`",
          "RegisterTable", "put the table through Arrow Flight, or use `millrace send FILE`",
          "WriteTable", "put the table through Arrow Flight, or use `millrace send FILE`");

  private final Recordings recordings;
  private final Supplier<Map<String, Table>> tables;
  private final int maxRequestBytes;

  @Activate
  public HubCatalog(
      @Reference Hub hub, @Reference Recordings recordings, @Reference HubTables tables) {
    this(recordings, tables::kept, hub.memory().message());
  }

  HubCatalog(Recordings recordings, Supplier<Map<String, Table>> tables, int maxRequestBytes) {
    this.recordings = recordings;
    this.tables = tables;
    this.maxRequestBytes = maxRequestBytes;
  }

  private Entries entries() {
    return new Entries(recordings.ids(), List.copyOf(tables.get().keySet()));
  }

  @Override
  public void answer(String method, byte[] request, Call call) throws InterruptedException {
    try {
      if (QUESTIONS.contains(method)) {
        reply(method, request, call);
      } else if (STREAMS.contains(method)) {
        stream(method, request, call);
      } else {
        throw new Refusal(
            Refusal.UNIMPLEMENTED,
            CHANGES.containsKey(method)
                ? "Millrace's catalog is read-only; " + CHANGES.get(method)
                : "Millrace's catalog has no " + method);
      }
    } catch (InvalidProtocolBufferException | MalformedDataException e) {
      throw new Refusal(Refusal.INVALID_ARGUMENT, "the request cannot be read: " + e.getMessage());
    } catch (ReadingException | LimitExceededException e) {
      throw new Refusal(Refusal.RESOURCE_EXHAUSTED, String.valueOf(e.getMessage()));
    } catch (InputException e) {
      throw new Refusal(Refusal.DATA_LOSS, String.valueOf(e.getMessage()));
    }
  }

  private void reply(String method, byte[] request, Call call)
      throws InvalidProtocolBufferException, InterruptedException {
    switch (method) {
      case "Version" ->
          send(
              call,
              0,
              Wire.VersionResponse.newBuilder()
                  .setVersion("Millrace " + System.getProperty("millrace.version", ""))
                  .build());
      case "WhoAmI" -> send(call, 0, Wire.WhoAmIResponse.newBuilder().setCanRead(true).build());
      case "FindEntries" ->
          send(
              call,
              0,
              Wire.FindEntriesResponse.newBuilder()
                  .addAllEntries(
                      entries()
                          .matching(Wire.FindEntriesRequest.parseFrom(request).getFilter())
                          .stream()
                          .map(Entries.Entry::details)
                          .toList())
                  .build());
      case "ReadDatasetEntry" -> send(call, 1, describe(entries(), call));
      case "GetSegmentTableSchema" ->
          sendSchema(call, CatalogMessages.toStream(segmentTable(List.of(), call).schema()));
      case "GetDatasetSchema" -> {
        Entries entries = entries();
        sendSchema(
            call,
            new Segments(recordings, call).schemaOf(entries.segmentsOf(entries.dataset(call))));
      }
      case "ReadTableEntry" -> {
        Entries.Entry table = entries().table(Wire.TableRequest.parseFrom(request), call);
        // Clients know no other kind of table, and never open the URL.
        send(
            call,
            1,
            Wire.TableEntry.newBuilder()
                .setDetails(table.details())
                .setProvider(
                    Wire.TableEntry.Provider.newBuilder()
                        .setTypeUrl("/rerun.cloud.v1alpha1.LanceTable")
                        .setUrl(name(url(table))))
                .build());
      }
      default -> sendSchema(call, CatalogMessages.toStream(table(request, call).schema()));
    }
  }

  private void stream(String method, byte[] request, Call call)
      throws InvalidProtocolBufferException, InterruptedException {
    Segments segments = new Segments(recordings, call);
    switch (method) {
      case "ScanSegmentTable" ->
          sendRows(
              call,
              segmentTable(Wire.ScanSegmentTableRequest.parseFrom(request).getColumnsList(), call));
      case "ScanTable" -> sendRows(call, table(request, call));
      case "GetRrdManifest" ->
          segments.sendManifest(
              entries()
                  .dataset(call)
                  .segment(Wire.GetRrdManifestRequest.parseFrom(request).getSegment().getText()));
      case "FetchChunks" ->
          segments.sendChunks(Wire.FetchChunksRequest.parseFrom(request), maxRequestBytes);
      case "QueryDataset" -> {
        Wire.QueryDatasetRequest query = Wire.QueryDatasetRequest.parseFrom(request);
        Entries entries = entries();
        Entries.Entry dataset = entries.dataset(call);
        segments.sendChoice(
            query,
            query.getSegmentsCount() == 0
                ? entries.segmentsOf(dataset)
                : query.getSegmentsList().stream()
                    .map(id -> dataset.segment(id.getText()))
                    .distinct()
                    .toList());
      }
      default -> watch(call);
    }
  }

  private static Wire.Name name(String text) {
    return Wire.Name.newBuilder().setText(text).build();
  }

  private static String url(Entries.Entry entry) {
    return "millrace:///" + EntryIds.text(entry.id());
  }

  private Wire.DatasetEntry describe(Entries entries, Call call) {
    Entries.Entry dataset = entries.dataset(call);
    Wire.DatasetEntry.Blueprints.Builder blueprints = Wire.DatasetEntry.Blueprints.newBuilder();
    // Blueprints come in the order of their last activation.
    for (StoreId id : dataset.kind() == Entries.DATASET ? recordings.ids() : List.<StoreId>of()) {
      try (Reading blueprint =
          id.isBlueprint() && id.applicationId().equals(dataset.source())
              ? recordings.open(id)
              : null) {
        if (blueprint != null && blueprint.activation() != null) {
          blueprints
              .setDataset(Entries.toWire(Entries.blueprintsOf(dataset.source())))
              .setDefaultSegment(name(id.recordingId()));
        }
      }
    }
    return Wire.DatasetEntry.newBuilder()
        .setDetails(dataset.details())
        .setBlueprints(blueprints)
        .setHandle(
            Wire.DatasetEntry.Handle.newBuilder()
                .setId(Entries.toWire(dataset.id()))
                .setUrl(url(dataset))
                .setStoreKind(dataset.kind() == Entries.DATASET ? 1 : 2))
        .build();
  }

  private Table segmentTable(List<String> columns, Call call) {
    Entries entries = entries();
    List<StoreId> segments = entries.segmentsOf(entries.dataset(call));
    return columns.equals(List.of(SegmentTable.ID))
        ? SegmentTable.ofIds(segments)
        : new SegmentTable(
                recordings.list(segments).stream()
                    .sorted(
                        Comparator.comparing(
                            one -> Objects.requireNonNullElse(one.startTime(), Instant.MIN),
                            Comparator.reverseOrder()))
                    .toList())
            .select(columns);
  }

  private Table table(byte[] request, Call call) throws InvalidProtocolBufferException {
    Map<String, Table> kept = tables.get();
    return requireNonNull(
        kept.get(
            new Entries(List.of(), List.copyOf(kept.keySet()))
                .table(Wire.TableRequest.parseFrom(request), call)
                .source()));
  }

  private void watch(Call call) throws InterruptedException {
    for (Set<UUID> known = entryIds(); ; ) {
      call.pause();
      Set<UUID> now = entryIds();
      for (UUID id : Stream.concat(now.stream(), known.stream()).toList()) {
        Wire.Event.Change change = Wire.Event.Change.newBuilder().setId(Entries.toWire(id)).build();
        if (now.contains(id) != known.contains(id)) {
          send(
              call,
              0,
              (now.contains(id)
                      ? Wire.Event.newBuilder().setCreated(change)
                      : Wire.Event.newBuilder().setDeleted(change))
                  .build());
        }
      }
      known = now;
    }
  }

  private Set<UUID> entryIds() {
    return entries().all.stream().map(Entries.Entry::id).collect(Collectors.toSet());
  }

  private static void send(Call call, int field, MessageLite message) throws InterruptedException {
    call.send(field, message.toByteArray(), 0, message.getSerializedSize());
  }

  private static void sendSchema(Call call, byte[] stream) throws InterruptedException {
    send(call, 1, Wire.Schema.newBuilder().setArrowSchema(ByteString.copyFrom(stream)).build());
  }

  private static void sendRows(Call call, Table table) throws InterruptedException {
    for (List<Column> batch : table.batches()) {
      byte[] part = CatalogMessages.toPart(table.schema(), batch);
      call.send(1, part, 0, part.length);
    }
  }
}
