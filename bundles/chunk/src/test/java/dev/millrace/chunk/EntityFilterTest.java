package dev.millrace.chunk;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntityFilterTest {
  @ParameterizedTest
  @CsvSource({
    "/a, /a, true",
    "/a, /a/b, false",
    "a/**, /a, true",
    "+ /a/**, /a/b/c, true",
    "/a/**, /ab, false",
    "/** - /a/**, /a/b, false",
    "-/a/** /a/b/**, /a/b/c, true",
    "- /a /a/**, /a, false",
    "/a - /a, /a, false",
    "- /a, /b, false",
    "/a\\ b, /a b, true",
    "/**, /__properties/x, false",
    "/__properties/**, /__properties/x, true",
    "/__properties, /__properties, true"
  })
  void followsRerunsRules(String rules, String entity, boolean matches) {
    assertThat(EntityFilter.parse(rules).matches(EntityPath.parse(entity))).isEqualTo(matches);
  }
}
