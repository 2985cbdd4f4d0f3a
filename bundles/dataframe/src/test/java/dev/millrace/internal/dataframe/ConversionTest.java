package dev.millrace.internal.dataframe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.store.CellRef;
import dev.millrace.api.store.StoreView;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.ArchetypeChecks;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.dataframe.ConversionException;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.fixtures.Recordings;
import dev.millrace.query.Queries;
import dev.millrace.store.MemoryStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a table's columns become. */
class ConversionTest {
  private final List<String> notes = new ArrayList<>();

  private StoreView convert(StateTable.Builder table, String... options) {
    Map<String, String> metadata = new HashMap<>();
    for (int i = 0; i < options.length; i += 2) {
      metadata.put("millrace:" + options[i], options[i + 1]);
    }
    return MemoryStore.load(
            new Conversion(
                table.build().toTable().reader(),
                "t.csv",
                "t",
                Recordings.STORE,
                ConversionOptions.of(metadata),
                notes::add))
        .recordings()
        .get(0);
  }

  private static String at(
      StoreView store, String entity, String component, String timeline, long time) {
    CellRef cell = Queries.latestAt(store, EntityPath.parse(entity), component, timeline, time);
    return cell == null ? null : cell.cell().toString();
  }

  @Test
  void withoutAnIndexRowsAreNumberedAndNamesMadeDistinct() {
    StoreView store =
        convert(
            StateTable.builder()
                .integers("stamp", "/arm:angle", "v", "v")
                .row(5, 1, 2, 3)
                .row(6, null, 4, 5));
    assertThat(at(store, "/arm", "angle", "row_index", 1)).isEqualTo("[1]");
    assertThat(at(store, "/t", "v_2", "row_index", 1)).isEqualTo("[5]");
    assertThat(String.join("\n", notes)).contains("look like times: stamp", "'v_2'");
    assertThat(
            convert(StateTable.builder().integers("a", "b").row(1, 2).row(3, 4), "static", "true")
                .staticCell(EntityPath.parse("/t"), "a")
                .cell())
        .hasToString("[3]");
  }

  @Test
  void longTablesScalarsAndMaps() {
    StoreView store =
        convert(
            StateTable.builder()
                .integers("n")
                .text("who")
                .integers("x", "y")
                .numbers("z")
                .integers("heat")
                .row(1, "a", 1, 2, 3, 20)
                .row(1, "b", 4, 5, 6.5, 21),
            "index",
            "n",
            "entity",
            "/fleet",
            "entity_column",
            "who",
            "scalars",
            "true",
            "map",
            "x,y,z=:Points3D:positions");
    assertThat(at(store, "/fleet/b", "Points3D:positions", "n", 1)).isEqualTo("[[4.0, 5.0, 6.5]]");
    assertThat(at(store, "/fleet/a/heat", "Scalars:scalars", "n", 1)).isEqualTo("[20.0]");
    assertThat(
            Recordings.chunks(store)
                .flatMap(chunk -> ArchetypeChecks.problems(chunk.schema()).stream()))
        .isEmpty();
  }

  @Test
  void severalColumnsMappedToScalarsKeepEveryNumber() {
    StoreView store =
        convert(
            StateTable.builder()
                .integers("n")
                .numbers("a", "b", "c")
                .row(1, 1.5, 2.5, 3.5)
                .row(2, null, 4.5, 5.5)
                .row(3, null, null, null),
            "index",
            "n",
            "map",
            "a,b,c=/s:Scalars:scalars");
    assertThat(at(store, "/s", "Scalars:scalars", "n", 1)).isEqualTo("[1.5, 2.5, 3.5]");
    assertThat(at(store, "/s", "Scalars:scalars", "n", 3)).isEqualTo("[NaN, 4.5, 5.5]");
  }

  @Test
  void aUnitTurnsAnIndexOfNumbersIntoADuration() {
    StoreView store = convert(StateTable.builder().integers("t", "v").row(7, 1), "index", "t:ms");
    assertThat(store.timelines()).containsExactly(Timeline.duration("t"));
    assertThat(at(store, "/t", "v", "t", 6_999_999)).isNull();
    assertThat(at(store, "/t", "v", "t", 7_000_000)).isEqualTo("[1]");
  }

  @Test
  void anOptionThatCannotApplyIsRefusedByName() {
    StateTable.Builder table = StateTable.builder().integers("t", "v").row(7, 1);
    assertThatThrownBy(() -> convert(table, "index", "frame"))
        .isInstanceOf(MillraceException.class)
        .hasMessageContaining("frame");
    assertThatThrownBy(() -> convert(table, "static", "perhaps"))
        .isInstanceOf(ConversionException.class)
        .hasMessageContaining("true or false");
  }
}
