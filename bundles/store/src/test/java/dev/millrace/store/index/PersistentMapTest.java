package dev.millrace.store.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PersistentMapTest {
  /** Three keys share each hash. */
  private record Key(int number) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key that && number == that.number;
    }

    @Override
    public int hashCode() {
      return number / 3;
    }
  }

  @Test
  void everyVersionEqualsAHashMapAtItsTime() {
    Random random = new Random(1);
    PersistentMap<Key, Integer> map = PersistentMap.empty();
    Map<Key, Integer> model = new HashMap<>();
    Map<PersistentMap<Key, Integer>, Map<Key, Integer>> versions = new HashMap<>();
    for (int step = 0; step < 20_000; step++) {
      Key key = new Key(random.nextInt(2000));
      if (random.nextInt(20_000) > step) {
        map = map.with(key, step);
        model.put(key, step);
      } else {
        map = map.without(key);
        model.remove(key);
      }
      if (step % 1000 == 0) {
        versions.put(map, Map.copyOf(model));
      }
    }
    versions.forEach(
        (version, expected) -> {
          assertThat(version.size()).isEqualTo(expected.size());
          assertThat(version.values().stream().sorted().toList())
              .isEqualTo(expected.values().stream().sorted().toList());
          IntStream.range(0, 2000)
              .mapToObj(Key::new)
              .forEach(key -> assertThat(version.get(key)).isEqualTo(expected.get(key)));
        });
  }
}
