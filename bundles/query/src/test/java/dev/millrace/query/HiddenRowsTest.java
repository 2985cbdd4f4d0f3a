package dev.millrace.query;

import static dev.millrace.fixtures.Recordings.VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.TimeRange;
import dev.millrace.fixtures.Recordings;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A query says when static data hides temporal rows that it would otherwise give. */
class HiddenRowsTest {
  private static final List<Message> MESSAGES =
      List.of(
          Recordings.add(
              "/speed",
              Recordings.scalar("/", 0).chunk().row(0),
              Recordings.scalar("/", 9).chunk().row(0)),
          Recordings.add("/speed", Row.builder().with(VALUE, 7.0).build()),
          Recordings.add("/limit", Row.builder().with(VALUE, 8.0).build()),
          Recordings.scalars("/other", 0, 20));

  private static List<String> notes(DataframeQuery query) {
    return query.table(Stores.of(MESSAGES)).notes();
  }

  @Test
  void theNoteNamesTheColumnsWhoseRowsAreHidden() {
    DataframeQuery query = DataframeQuery.on("frame");
    for (DataframeQuery hiding :
        List.of(
            query,
            query.at(List.of(9L)),
            query.select(List.of("frame")),
            query.range(new TimeRange(12, 15)).fillLatestAt())) {
      assertThat(notes(hiding))
          .singleElement()
          .asString()
          .contains("static data hides", "'/speed:Scalars:scalars'")
          .doesNotContain("/limit");
    }
  }

  @Test
  void thereIsNoNoteIfNoHiddenRowIsWithinTheQuery() {
    DataframeQuery query = DataframeQuery.on("frame");
    for (DataframeQuery unaffected :
        List.of(
            DataframeQuery.ofStatic(),
            query.range(new TimeRange(1, 8)),
            query.at(List.of(4L, 15L)),
            query.contents(EntityFilter.parse("/other /limit")))) {
      assertThat(notes(unaffected)).isEmpty();
    }
  }
}
