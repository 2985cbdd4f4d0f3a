package dev.millrace.testkit;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** Runs single checks of a suite, to show that they can fail. */
final class Checks {
  private Checks() {}

  /** One check of a suite. */
  interface Check<S> {
    void run(S suite) throws Exception;
  }

  /** The check must pass for the sound plug-in, and fail with this message for the wrong one. */
  static <S> void assertTellsApart(Check<S> check, S sound, S wrong, String message) {
    assertThatCode(() -> check.run(sound)).doesNotThrowAnyException();
    assertThatThrownBy(() -> check.run(wrong))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(message);
  }
}
