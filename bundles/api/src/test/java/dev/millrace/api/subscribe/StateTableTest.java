package dev.millrace.api.subscribe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class StateTableTest {
  @Test
  void rowsComeBackAsTheyWereGiven() {
    StateTable table =
        StateTable.builder().text("name").integers("count").row("a", 1L).row("b", null).build();
    assertThat(table.rowCount()).isEqualTo(2);
    assertThat(table.row(0)).containsExactly("a", 1L);
    assertThat(table.row(1)).containsExactly("b", null);
  }

  @Test
  void columnsCannotFollowRows() {
    StateTable.Builder table = StateTable.builder().text("name").row("a");
    assertThatThrownBy(() -> table.integers("late")).isInstanceOf(IllegalStateException.class);
  }
}
