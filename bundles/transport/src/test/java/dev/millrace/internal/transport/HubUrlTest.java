package dev.millrace.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.hub.HubException;
import java.util.List;
import org.junit.jupiter.api.Test;

class HubUrlTest {
  @Test
  void rerunsFormsAreRead() {
    assertThat(HubUrl.parse("rerun+http://lab/proxy")).isEqualTo(new HubUrl("lab", 9876, false));
    assertThat(HubUrl.parse("rerun://[::1]:443")).isEqualTo(new HubUrl("::1", 443, true));
  }

  @Test
  void otherTextIsAMisuse() {
    for (String text :
        List.of(
            "lab:9876", "ftp://lab", "rerun+http://lab:99999", "rerun+http://lab/other", "a b")) {
      assertThatThrownBy(() -> HubUrl.parse(text))
          .isInstanceOfSatisfying(
              HubException.class, refusal -> assertThat(refusal.isMisuse()).isTrue());
    }
  }

  @Test
  void aNameThatBeginsLikeAnAddressIsNotLoopback() {
    assertThat(HubUrl.parse("http://127.0.0.1").isLoopback()).isTrue();
    assertThat(HubUrl.parse("http://127.0.0.1.example.com").isLoopback()).isFalse();
  }
}
