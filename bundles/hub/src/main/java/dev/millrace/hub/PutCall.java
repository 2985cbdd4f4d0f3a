package dev.millrace.hub;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.hub.net.JsonCodec;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.internal.rrd.FlightMessages;
import dev.millrace.internal.rrd.FlightReader;
import dev.millrace.query.QueryException;
import io.grpc.ServerCall;
import java.io.InputStream;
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

  PutCall(HubContext hub, ServerCall<InputStream, InputStream> call) {
    super(hub, call);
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
  void upload() throws InterruptedException {
    byte[] first = receive();
    List<String> path = first == null ? List.of() : FlightMessages.descriptorIn(first).path();
    String kind = kindOf(path);
    TableReader table = new FlightReader(first, this::receive);
    Result result =
        kind.equals(TABLE)
            ? new Result(
                path.get(1),
                new Catalog(hub).keep(path.get(1), table).table().rowCount(),
                0,
                hub.journal() != null,
                List.of())
            : convert(table, path.get(1), kind.equals(CHUNKS));
    reply(FlightMessages.wrap(JsonCodec.write(result)));
  }

  private Result convert(TableReader table, String name, boolean chunks)
      throws InterruptedException {

    List<StoreId> known =
        hub.recordings().ids().stream()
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
      try (Reading existing = hub.recordings().open(store, DamagePolicy.skip(problem -> {}))) {
        if (existing != null) {
          conversion.requireFitting(existing.timelines());
          conversion.continueRowsOf(existing);
        }
      }
    }
    Inlet inlet = new Inlet(hub, DamagePolicy.STOP, problem -> {});
    boolean durable;
    try {
      MessageSource source = known.isEmpty() ? conversion : conversion.withoutStoreInfo();
      for (MessageBatch batch = source.next(1); batch != null; batch = source.next(1)) {
        inlet.submit(batch);
      }
      inlet.flush();
    } catch (InputException e) {
      throw new MalformedDataException(String.valueOf(e.getMessage()));
    } finally {
      durable = inlet.finish().toCompletableFuture().join();
    }
    return new Result(
        store.toString(),
        conversion.rowsRead() - conversion.skippedRows(),
        conversion.skippedRows(),
        durable,
        notes);
  }
}
