package dev.millrace.itests.formats;

import static dev.millrace.fixtures.Recordings.FRAME;
import static dev.millrace.fixtures.Recordings.VALUE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.MetadataKeys;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.dataframe.Conversion;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.rrd.EnvelopeBatcher;
import dev.millrace.itests.Encoded;
import dev.millrace.journal.Journaled;
import dev.millrace.journal.directory.DirectoryReader;
import dev.millrace.journal.directory.Folder;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.Rrds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An empty application id, timeline name or component name would disconnect Rerun's viewer. */
class EmptyNamesTest {
  /** A data directory of release 0.1.0, which took all three. Never write it anew. */
  private static final Path JOURNAL = Path.of("journal/format-1-empty-names");

  /** A file of release 0.1.0 with one chunk each that lacks one of the names, and a sound one. */
  private static final Path FILE = Path.of("journal/empty-names.rrd");

  private final List<String> refusals = new ArrayList<>();
  private final List<Message> accepted = new ArrayList<>();
  private final MessageBatch.Sink sink =
      new MessageBatch.Sink() {
        @Override
        public void accept(Message message) {
          accepted.add(message);
        }

        @Override
        public void refuse(InputException problem) {
          refusals.add(problem.getMessage());
        }
      };

  private void assertOnlyTheSoundChunkPassed() {
    assertThat(Recordings.additions(accepted))
        .extracting(add -> add.chunk().entity().toString())
        .containsExactly("/sound");
    assertThat(accepted).allMatch(message -> message.store().equals(Recordings.STORE));
    assertThat(String.join("\n", refusals))
        .contains(
            "the application id is empty",
            "entity /timeline: a timeline has an empty name",
            "entity /component: a component has an empty name");
  }

  @Test
  void aFileReaderRefusesThoseMessagesAlone() throws IOException {
    try (ByteSource bytes = ByteSource.of(FILE)) {
      Rrds.reader(bytes).drainTo(sink);
      assertOnlyTheSoundChunkPassed();
      assertThat(RrdFile.stores(bytes)).isEmpty();
    }
  }

  @Test
  void soDoesTheDecoderOfGrpcMessages() throws IOException {
    EnvelopeBatcher batcher = new EnvelopeBatcher("sender");
    Encoded encoded = Encoded.of(FILE);
    int grpcPrefix = 5;
    int start = 0;
    for (int end : encoded.ends) {
      batcher.add(Arrays.copyOfRange(encoded.bytes, start + grpcPrefix, end));
      start = end;
    }
    batcher.take().decode(sink);
    assertOnlyTheSoundChunkPassed();
  }

  @Test
  void noChunkOrRecordingCanBeMadeWithOne() {
    Row unnamedTimeline = Row.builder().at(Timeline.sequence(""), 1).with(VALUE, 1.0).build();
    assertThatThrownBy(() -> Recordings.add("/x", unnamedTimeline))
        .hasMessageContaining("a timeline has an empty name");
    Row unnamedComponent =
        Row.builder()
            .at(FRAME, 1)
            .with(new ComponentSpec(ComponentDescriptor.of(""), VALUE.type()), 1.0)
            .build();
    assertThatThrownBy(() -> Recordings.add("/x", unnamedComponent))
        .hasMessageContaining("a component has an empty name");
    assertThatThrownBy(() -> StoreId.named("/robot"))
        .isInstanceOf(MalformedDataException.class)
        .hasMessageContaining("the application id is empty", "'robot'");
  }

  @ParameterizedTest
  @ValueSource(strings = {MetadataKeys.COMPONENT, MetadataKeys.INDEX_NAME})
  void aTableIsRefusedWithTheColumnWhoseMetadataHasOne(String key) {
    DataType number = DataType.of(TypeKind.INT64);
    TableSchema schema =
        new TableSchema(
            List.of(
                new Field("odd", number, true, Map.of(key, "")), new Field("value", number, true)),
            Map.of());
    Table table = new Table(schema, List.of());
    assertThatThrownBy(
            () ->
                new Conversion(
                    table.reader(),
                    "t.arrow",
                    "t",
                    Recordings.STORE,
                    ConversionOptions.of(Map.of()),
                    note -> {}))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("t.arrow", "column 'odd'", key, "empty");
  }

  @Test
  void aJournalThatHasThemOpensWholeUnderPlaceholders() {
    try (DirectoryReader reader = DirectoryReader.open(Folder.of(JOURNAL), DamagePolicy.STOP);
        Shelf shelf = Journaled.shelf(JOURNAL)) {
      List<StoreId> ids = shelf.ids();
      assertThat(ids)
          .extracting(StoreId::toString)
          .containsExactlyInAnyOrder("tests/one", "unnamed_application/robot");
      List<String> cells =
          Recordings.cells(
              ids.stream().map(Journaled.recordingsOf(shelf)::open).flatMap(Recordings::chunks));
      assertThat(cells).hasSize(4);
      assertThat(String.join("\n", cells))
          .contains("name=unnamed_timeline", "component=unnamed_component");
      reader.messages().drainTo(sink);
      assertThat(refusals).isEmpty();
      assertThat(Recordings.cells(accepted)).isEqualTo(cells);
    }
  }
}
