package dev.millrace.protocol.catalog;

import static dev.millrace.fixtures.Recordings.FRAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.read.ChunkKey;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkBuilder;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.RowIdRange;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Fleet;
import dev.millrace.internal.hub.Catalog;
import dev.millrace.internal.hub.Catalog.Refusal;
import dev.millrace.internal.hub.EntryIds;
import dev.millrace.internal.read.Holding;
import dev.millrace.internal.read.Lease;
import dev.millrace.internal.read.ListedStore;
import dev.millrace.internal.read.ResidentChunk;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.protocol.catalog.wire.Wire;
import dev.millrace.store.MemoryStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The catalog's calls, on recordings in memory. */
class HubCatalogTest {
  private final Fleet fleet = new Fleet().run("a", "2025-06-01T10:00:00Z");
  private final List<byte[]> replies = new ArrayList<>();

  private Recordings recordings() {
    Iterator<Message> rest = fleet.messages().iterator();
    return new MergedRecordings(
        List.of(
            Shelf.of(
                MemoryStore.load(
                        most -> rest.hasNext() ? MessageBatch.of(List.of(rest.next())) : null)
                    .stores(),
                Holding.Repeats.NONE)),
        ReadingMemory.about(64 << 20));
  }

  private List<byte[]> call(
      Recordings recordings, String method, MessageLite request, Runnable onPause)
      throws InterruptedException {
    replies.clear();
    new HubCatalog(recordings, Map::of, 1 << 20)
        .answer(
            method,
            request.toByteArray(),
            new Catalog.Call() {
              @Override
              public String header(String name) {
                return name.equals(Catalog.ENTRY_ID)
                    ? EntryIds.text(EntryIds.ofDataset("fleet"))
                    : null;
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
              public void pause() {
                onPause.run();
              }
            });
    return List.copyOf(replies);
  }

  private static Wire.Name name(String text) {
    return Wire.Name.newBuilder().setText(text).build();
  }

  @Test
  void theChosenChunksHoldEveryRowThatAQueryNeeds() throws Exception {
    Random random = new Random(21);
    ComponentSpec[] components =
        Stream.of("x", "y", "z")
            .map(
                name -> ComponentSpec.of(ComponentDescriptor.of(name), DataType.of(TypeKind.INT64)))
            .toArray(ComponentSpec[]::new);
    Wire.QueryDatasetRequest.Index frame =
        Wire.QueryDatasetRequest.Index.newBuilder().setTimeline(name("frame")).build();
    ListedStore whole = new ListedStore(StoreId.named("fleet/a"));
    EntityPath entity = EntityPath.parse("/e");
    for (int chunk = 0; chunk < 60; chunk++) {
      int start = random.nextInt(1000);
      ChunkBuilder rows = Chunk.builder(entity);
      random
          .ints(random.nextInt(1, 5), start, start + 60)
          .forEach(
              time ->
                  rows.add(
                      Row.builder()
                          .at(FRAME, time)
                          .with(
                              components[(int) Math.abs(random.nextGaussian()) % 3],
                              random.nextLong())
                          .build()));
      whole.add(entity, List.of(new ResidentChunk(rows.build())));
    }
    long chosen = 0;
    for (int round = 0; round < 300; round++) {
      long from = random.nextInt(1100);
      long to = from + random.nextInt(30);
      Predicate<ChunkHandle> wanted =
          ChunkChoice.of(
              Wire.QueryDatasetRequest.newBuilder()
                  .setQuery(
                      Wire.QueryDatasetRequest.Query.newBuilder()
                          .setLatestAt(
                              Wire.QueryDatasetRequest.LatestAt.newBuilder()
                                  .setIndex(frame)
                                  .setAt(from))
                          .setRange(
                              Wire.QueryDatasetRequest.Range.newBuilder()
                                  .setIndex(frame)
                                  .setEnds(
                                      Wire.QueryDatasetRequest.Range.Ends.newBuilder()
                                          .setStart(from)
                                          .setEnd(to))))
                  .build(),
              whole.chunks(entity));
      ListedStore part = new ListedStore(whole.id());
      part.add(entity, whole.chunks(entity).stream().filter(wanted).toList());
      chosen += part.chunks(entity).size();
      for (long time = from; time <= to; time++) {
        for (ComponentSpec component : components) {
          assertThat(part.latestCell(entity, component.name(), "frame", time))
              .isEqualTo(whole.latestCell(entity, component.name(), "frame", time));
        }
      }
    }
    assertThat(chosen / 300).as("chunks chosen, of 60").isLessThan(20);
  }

  @Test
  void keysOutlastTheJoiningOfChunksButNotADrop() throws Exception {
    fleet.log("/e", 1, "x", 1L);
    List<byte[]> infos =
        call(
            recordings(),
            "QueryDataset",
            Wire.QueryDatasetRequest.newBuilder().addEntities(name("/e")).build(),
            null);
    Wire.FetchChunksRequest fetch =
        Wire.FetchChunksRequest.newBuilder()
            .addChunkInfos(ByteString.copyFrom(infos.get(0)))
            .build();
    byte[] first = call(recordings(), "FetchChunks", fetch, null).get(0);
    fleet.log("/e", 2, "x", 2L);
    assertThat(call(recordings(), "FetchChunks", fetch, null)).containsExactly(first);
    assertThatThrownBy(
            () ->
                call(
                    new MergedRecordings(List.of(), ReadingMemory.forOnePass()),
                    "FetchChunks",
                    fetch,
                    null))
        .hasMessageContaining("fleet/a; it may have been dropped");
  }

  @Test
  void aDamagedKeyIsRefusedOrMeansOtherRows() {
    ChunkKey key =
        new ChunkKey(
            StoreId.named("fleet/ä"),
            EntityPath.parse("/e"),
            new UUID(1, 2),
            new RowIdRange(new RowId(3, 4), new RowId(5, 6)));
    byte[] bytes = Keys.write(key, true);
    assertThat(Keys.read(ByteBuffer.wrap(bytes))).isEqualTo(new Keys.Key(key, true));
    for (int at = 0; at < bytes.length; at++) {
      ByteBuffer cut = ByteBuffer.wrap(bytes, 0, at);
      assertThatThrownBy(() -> Keys.read(cut)).isInstanceOf(Refusal.class);
      ByteBuffer changed = ByteBuffer.wrap(bytes.clone()).put(at, (byte) ~bytes[at]);
      assertThat(catchThrowable(() -> Keys.read(changed)))
          .satisfiesAnyOf(
              problem -> assertThat(problem).isNull(),
              problem -> assertThat(problem).isInstanceOf(Refusal.class));
    }
  }

  @Test
  void namesAreLegalAndDistinctAndKindsCanBeChosen() {
    Entries entries =
        new Entries(
            Stream.of("my robot", "a/b", "a_b", "x".repeat(200))
                .map(application -> StoreId.recording(application, "r"))
                .toList(),
            List.of("a_b"));
    assertThat(entries.all)
        .extracting(Entries.Entry::name)
        .contains("my robot", "a_b")
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[\\w -]{1,180}"));
    assertThat(
            entries.matching(
                Wire.FindEntriesRequest.Filter.newBuilder()
                    .setKind(1)
                    .addKinds(3)
                    .addKinds(6)
                    .build()))
        .extracting(Entries.Entry::kind)
        .containsExactly(Entries.TABLE);
  }

  @Test
  void aNewDatasetIsAnnouncedAndChangesAreRefused() throws Exception {
    Recordings full = recordings();
    List<StoreId> shown = new ArrayList<>();
    Recordings growing =
        new MergedRecordings(
            List.of(
                new Shelf() {
                  @Override
                  public List<StoreId> ids() {
                    return shown;
                  }

                  @Override
                  public Holding take(StoreId id, Lease lease) {
                    return null;
                  }
                }),
            ReadingMemory.forOnePass());
    assertThatThrownBy(
            () ->
                call(
                    growing,
                    "WatchEvents",
                    name(""),
                    () -> {
                      if (!shown.isEmpty()) {
                        throw new CancellationException();
                      }
                      shown.addAll(full.ids());
                    }))
        .isInstanceOf(CancellationException.class);
    assertThat(replies).hasSize(1);
    assertThat(Entries.fromWire(Wire.Event.parseFrom(replies.get(0)).getCreated().getId()))
        .isEqualTo(EntryIds.ofDataset("fleet"));
    assertThatThrownBy(() -> call(full, "DeleteEntry", name(""), null))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code).isEqualTo(Refusal.UNIMPLEMENTED))
        .hasMessageContaining("millrace drop");
  }
}
