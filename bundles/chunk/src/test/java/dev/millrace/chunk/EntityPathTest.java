package dev.millrace.chunk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntityPathTest {
  /** Set.copyOf has twice as many slots as elements, and steps to the next slot on a collision. */
  @Test
  void numberedPathsDoNotCrowdTogetherInAHashTable() {
    int paths = 15_000;
    boolean[] taken = new boolean[2 * paths];
    int collisions = 0;
    for (int number = 0; number < paths; number++) {
      int slot = Math.floorMod(EntityPath.parse("/sensor" + number).hashCode(), taken.length);
      for (; taken[slot]; collisions++) {
        slot = (slot + 1) % taken.length;
      }
      taken[slot] = true;
    }
    assertThat(collisions).isLessThan(2 * paths);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a//b/|/a/b",
        "''|/",
        "a b/c:d|/a\\ b/c\\:d",
        "/a\\/b|/a\\/b",
        "\\q/..|/q/..",
        "żółć/€|/żółć/\\u{20AC}",
        "tab\\there|/tab\\there",
        "\\u{0041}|/A"
      })
  void readsLooseTextAndWritesItCanonically(String loose, String canonical) {
    assertThat(EntityPath.parse(loose))
        .hasToString(canonical)
        .isEqualTo(EntityPath.parse(canonical));
  }

  @Test
  void anyPartsSurviveTheirText() {
    Random random = new Random(1);
    List<String> pieces =
        List.of("a", "7", "/", "\\", " ", "u", "{", "}", "0041", "\n", "\0", "é", "€", "😀");
    for (int i = 0; i < 5000; i++) {
      List<String> parts =
          Stream.generate(
                  () ->
                      random
                          .ints(1 + random.nextInt(5), 0, pieces.size())
                          .mapToObj(pieces::get)
                          .collect(Collectors.joining()))
              .limit(random.nextInt(4))
              .toList();
      assertThat(EntityPath.parse(EntityPath.of(parts).toString()).parts()).isEqualTo(parts);
    }
  }

  @Test
  void sortsAsRerunListsEntities() {
    List<EntityPath> sorted =
        Stream.of("/", "/a", "/a/b", "/a/__b", "/a2", "/a10", "/B", "/b", "/__properties")
            .map(EntityPath::parse)
            .toList();
    List<EntityPath> shuffled = new ArrayList<>(sorted);
    Collections.shuffle(shuffled, new Random(2));
    Collections.sort(shuffled);
    assertThat(shuffled).isEqualTo(sorted);
  }

  @Test
  void aSubtreeEndsAtAPartsEdge() {
    EntityPath arm = EntityPath.parse("/arm");
    assertThat(arm.child("hand").isWithin(arm)).isTrue();
    assertThat(EntityPath.parse("/army").isWithin(arm)).isFalse();
    assertThat(EntityPath.parse("/arm\\/hand").isWithin(arm)).isFalse();
  }
}
