package dev.millrace.query;

import dev.millrace.api.store.StoreView;
import dev.millrace.fixtures.Model;
import dev.millrace.fixtures.RandomLog;
import java.io.IOException;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Asks a recording random questions, and compares its answers with the model's. */
class QueriesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void answersAndCutsMatchTheModel(int seed) throws IOException {
    Random random = new Random(seed * 104_729L);
    RandomLog log = new RandomLog(random.nextLong(), seed < 3 ? 6000 : 150);
    Model model = new Model(log.rows);
    StoreView store = Stores.of(log.arrivals());
    ModelChecks.checkQueries(store, model, log, random);
    ModelChecks.checkCut(store, model, log, random, Stores::of);
  }
}
