package dev.millrace.protocol.flight;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.internal.grpc.CallStart;
import dev.millrace.internal.grpc.UploadCall;
import dev.millrace.internal.hub.Hub;
import dev.millrace.internal.hub.HubSource;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.rrd.FlightMessages;
import dev.millrace.internal.rrd.FlightReader;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.query.QueryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Flight's {@code DoPut}, to the path {@code [kind, name]}. It answers when all is stored and
 * synced.
 */
final class PutCall extends UploadCall {
  static final String CHUNKS = "chunks";
  static final String DATAFRAME = "dataframe";
  static final String TABLE = "table";

  /** What the client is told, as JSON. */
  public record Result(
      String name, long rows, long skippedRows, boolean durable, List<String> notes) {}

  private final Hub hub;
  private final HubTables tables;
  private final Recordings recordings;
  private final OnDemandCodecs codecs;

  PutCall(
      CallStart start, Hub hub, HubTables tables, Recordings recordings, OnDemandCodecs codecs) {
    super(start);
    this.hub = hub;
    this.tables = tables;
    this.recordings = recordings;
    this.codecs = codecs;
  }

  static String kindOf(List<String> path) {
    if (path.size() != 2
        || !Set.of(CHUNKS, DATAFRAME, TABLE).contains(path.get(0))
        || path.get(1).isEmpty()) {
      throw new QueryException(
          "the descriptor must be a path of a kind and a name; the kinds are: chunks, dataframe, table");
    }
    return path.get(0);
  }

  @Override
  protected void upload() throws InterruptedException {
    byte[] first = receive();
    List<String> path = first == null ? List.of() : FlightMessages.descriptorIn(first).path();
    String kind = kindOf(path);
    TableReader table = new FlightReader(first, this::receive, codecs, hub.memory().message());
    Result result =
        kind.equals(TABLE)
            ? new Result(
                path.get(1),
                tables.keep(path.get(1), table).rowCount(),
                0,
                hub.status().journal() != null,
                List.of())
            : convert(table, path.get(1), kind.equals(CHUNKS));
    reply(FlightMessages.wrap(JsonCodec.write(result)));
  }

  private Result convert(TableReader table, String name, boolean chunks)
      throws InterruptedException {

    List<StoreId> known =
        recordings.ids().stream()
            .filter(store -> !store.isBlueprint() && store.isNamed(name))
            .toList();
    if (known.size() > 1) {
      throw new QueryException(
          "several recordings have the id '" + name + "', so give APPLICATION/ID");
    }
    StoreId store = known.isEmpty() ? StoreId.named(name) : known.get(0);
    if (store.recordingId().isEmpty()) {
      throw new QueryException(
          "the recording id is empty in '"
              + name
              + "'; name it as APPLICATION/ID, or by one name for both");
    }
    List<String> notes = new ArrayList<>();
    Conversion conversion =
        new Conversion(
            table,
            name,
            store.recordingId(),
            store,
            ConversionOptions.of(table.schema().metadata()),
            notes::add);
    if (chunks
        && !(conversion.keepsRowIds()
            && table.schema().metadata().containsKey(MetadataKeys.ENTITY_PATH))) {
      throw new MalformedDataException(
          "the batches have no row ids or no entity path, so they are no chunks; send them as the kind 'dataframe'");
    }
    if (!known.isEmpty() && !chunks) {
      try (Reading existing = recordings.open(store, DamagePolicy.skip(problem -> {}))) {
        if (existing != null) {
          conversion.requireFitting(existing.timelines());
          conversion.continueRowsOf(existing);
        }
      }
    }
    HubSource target = hub.openSource(DamagePolicy.STOP, problem -> {});
    boolean durable;
    try {
      MessageSource source = known.isEmpty() ? conversion : conversion.withoutStoreInfo();
      for (MessageBatch batch = source.next(1); batch != null; batch = source.next(1)) {
        target.submit(batch);
      }
      target.flush();
    } catch (InputException e) {
      throw new MalformedDataException(String.valueOf(e.getMessage()));
    } finally {
      durable = target.finish().toCompletableFuture().join();
    }
    return new Result(
        store.toString(),
        conversion.rowsRead() - conversion.skippedRows(),
        conversion.skippedRows(),
        durable,
        notes);
  }
}
