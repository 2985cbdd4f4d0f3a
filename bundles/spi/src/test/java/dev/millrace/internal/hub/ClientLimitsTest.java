package dev.millrace.internal.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.ingest.MemoryBudget;
import org.junit.jupiter.api.Test;

class ClientLimitsTest {
  @Test
  void theLimitThatARefusalSuggestsTakesTheMessage() {
    String refusal =
        new ClientLimits(new MemoryBudget(64_000_000), 4096).tooLarge("a message", 20_000_001);
    assertThat(refusal).contains("161MB or more");
    assertThat(new MemoryBudget(161_000_000).message()).isGreaterThanOrEqualTo(20_000_001);
  }

  @Test
  void writersLeaveFilesForCommands() {
    ClientLimits limits = new ClientLimits(new MemoryBudget(8_000_000_000L), 1024);
    assertThat(limits.calls(ClientLimits.Kind.WRITER) + limits.calls(ClientLimits.Kind.COMMAND))
        .isLessThanOrEqualTo(limits.connections());
    assertThat(limits.connections()).isLessThan(1024);
    assertThat(limits.remedy(ClientLimits.Kind.WRITER)).contains("ulimit");
  }
}
