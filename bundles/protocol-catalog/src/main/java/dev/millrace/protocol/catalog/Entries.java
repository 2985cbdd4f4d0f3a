package dev.millrace.protocol.catalog;

import dev.millrace.api.store.StoreId;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.hub.Catalog.Refusal;
import dev.millrace.internal.hub.EntryIds;
import dev.millrace.protocol.catalog.wire.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The datasets and tables that a hub has at one moment. */
final class Entries {
  static final int DATASET = 1;
  static final int TABLE = 3;
  static final int BLUEPRINTS = 5;

  private static final String ILLEGAL = "[^A-Za-z0-9 _.:\\[\\]-]";
  private static final int MAX_NAME_CHARS = 180;

  /**
   * One entry.
   *
   * @param source the application id of a dataset, or the name of a table as the hub knows it
   */
  record Entry(UUID id, int kind, String name, String source) {
    Wire.EntryDetails details() {
      // Entries are made by logging, and keep no dates of their own.
      return Wire.EntryDetails.newBuilder()
          .setId(toWire(id))
          .setName(name)
          .setKind(kind)
          .setCreatedAt(Wire.Instant.getDefaultInstance())
          .setUpdatedAt(Wire.Instant.getDefaultInstance())
          .build();
    }

    StoreId segment(String segmentId) {
      return new StoreId(
          kind == BLUEPRINTS ? StoreId.Kind.BLUEPRINT : StoreId.Kind.RECORDING, source, segmentId);
    }
  }

  final List<Entry> all = new ArrayList<>();
  private final List<StoreId> stores;

  Entries(List<StoreId> stores, List<String> tables) {
    this.stores = stores;
    Set<String> applications =
        stores.stream()
            .filter(store -> !store.isBlueprint())
            .map(StoreId::applicationId)
            .collect(Collectors.toCollection(TreeSet::new));
    for (String application : applications) {
      UUID id = EntryIds.ofDataset(application);
      all.add(new Entry(id, DATASET, legalName(application, id, false), application));
    }
    stores.stream()
        .filter(store -> store.isBlueprint() && applications.contains(store.applicationId()))
        .map(StoreId::applicationId)
        .distinct()
        .forEach(
            application ->
                all.add(
                    new Entry(
                        blueprintsOf(application),
                        BLUEPRINTS,
                        "__bp_" + EntryIds.text(EntryIds.ofDataset(application)),
                        application)));
    for (String table : tables) {
      UUID id = EntryIds.of("table", table);
      all.add(new Entry(id, TABLE, legalName(table, id, applications.contains(table)), table));
    }
  }

  static UUID blueprintsOf(String application) {
    return EntryIds.of("blueprints", application);
  }

  /**
   * Makes a name that Rerun accepts, since one illegal name would fail a client's whole listing. A
   * name that has to change gets part of its id as a suffix, so that no two become the same.
   */
  private static String legalName(String name, UUID id, boolean isTaken) {
    String legal = name.replaceAll(ILLEGAL, "_");
    String suffix = "-" + id.toString().substring(0, 8);
    return legal.equals(name) && name.length() <= MAX_NAME_CHARS && !isTaken
        ? name
        : legal.substring(0, Math.min(legal.length(), MAX_NAME_CHARS - suffix.length())) + suffix;
  }

  static Wire.EntryId toWire(UUID id) {
    return Wire.EntryId.newBuilder()
        .setId(
            Wire.Tuid.newBuilder()
                .setTimeNs(id.getMostSignificantBits())
                .setInc(id.getLeastSignificantBits()))
        .build();
  }

  static UUID fromWire(Wire.EntryId id) {
    return new UUID(id.getId().getTimeNs(), id.getId().getInc());
  }

  List<StoreId> segmentsOf(Entry dataset) {
    return stores.stream()
        .filter(store -> store.equals(dataset.segment(store.recordingId())))
        .toList();
  }

  /** The dataset that a call's headers name. */
  Entry dataset(Catalog.Call call) {
    String id = call.header(Catalog.ENTRY_ID);
    String name = call.header("x-rerun-entry-name-bin");
    if (id == null && name == null) {
      throw new Refusal(
          Refusal.INVALID_ARGUMENT, "the header " + Catalog.ENTRY_ID + " must name a dataset");
    }
    return find(
        entry ->
            entry.kind != TABLE
                && (id != null
                    ? EntryIds.text(entry.id).equalsIgnoreCase(id)
                    : entry.name.equals(name)),
        "dataset");
  }

  /** The table that a request names, or else the call's header. */
  Entry table(Wire.TableRequest request, Catalog.Call call) {
    return find(
        entry ->
            entry.kind == TABLE
                && (request.hasId()
                    ? entry.id.equals(fromWire(request.getId()))
                    : EntryIds.text(entry.id).equalsIgnoreCase(call.header(Catalog.ENTRY_ID))),
        "table");
  }

  private Entry find(Predicate<Entry> test, String what) {
    return all.stream()
        .filter(test)
        .findAny()
        .orElseThrow(
            () ->
                new Refusal(
                    Refusal.NOT_FOUND,
                    "the hub has no such " + what + "; it may have been dropped"));
  }

  List<Entry> matching(Wire.FindEntriesRequest.Filter filter) {
    return all.stream()
        .filter(
            entry ->
                (!filter.hasId() || entry.id.equals(fromWire(filter.getId())))
                    && (!filter.hasName() || entry.name.equals(filter.getName()))
                    && (filter.getKindsCount() > 0
                        ? filter.getKindsList().contains(entry.kind)
                        : filter.getKind() == 0 || filter.getKind() == entry.kind))
        .toList();
  }
}
