package dev.millrace.protocol.flight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.hub.QueryRequest;
import dev.millrace.internal.transport.Ticket;
import org.junit.jupiter.api.Test;

class TicketParserTest {
  private static Ticket read(String json) {
    return TicketParser.read(json.replace('\'', '"').getBytes(UTF_8));
  }

  @Test
  void aTicketThatTheClientWritesReadsBackTheSame() {
    QueryRequest query =
        read("{'recording': 'r', 'index': 'frame', 'contents': '/a/**', 'at': [1, 2], 'fill-latest-at': true}")
            .query();
    assertThat(query.at()).containsExactly("1", "2");
    assertThat(query.has(QueryRequest.Flag.FILL_LATEST_AT)).isTrue();
    assertThat(TicketParser.read(Ticket.of(query)).query()).isEqualTo(query);
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> read("{'indx': 'frame'}")).hasMessageContaining("indx");
    assertThatThrownBy(() -> read("{'static': 'yes'}")).hasMessageContaining("true or false");
    assertThatThrownBy(() -> read("{'table': 't', 'index': 'frame'}"))
        .hasMessageContaining("or else");
    assertThatThrownBy(() -> read("[")).hasMessageContaining("a JSON object");
  }
}
