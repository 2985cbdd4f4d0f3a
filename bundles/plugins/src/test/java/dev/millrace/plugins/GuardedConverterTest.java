package dev.millrace.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.table.DataframeConverter;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class GuardedConverterTest {
  /** It throws from every method but one. */
  private static DataframeConverter brokenBut(String method, Object answer) {
    return (DataframeConverter)
        Proxy.newProxyInstance(
            DataframeConverter.class.getClassLoader(),
            new Class<?>[] {DataframeConverter.class},
            (self, called, arguments) -> {
              if (called.getName().equals(method)) {
                return answer;
              }
              throw new LinkageError("a slip");
            });
  }

  @Test
  void aConverterThatThrowsTakesNoFile() {
    GuardedConverter converter = new GuardedConverter(brokenBut("name", "mine"));
    assertThat(converter.name()).isEqualTo("mine");
    assertThat(converter.failure()).isEqualTo("failed in extensions(): a slip");
    assertThat(converter.extensions()).isEmpty();
    assertThat(converter.recognises(ByteBuffer.allocate(8))).isFalse();
  }
}
