package @package@;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.testkit.StrategyContract;

/** Inherits the tests that every strategy must pass. */
class PoolStrategyTest extends StrategyContract {
  @Override
  protected IngestStrategy newStrategy() {
    return new PoolStrategy();
  }
}
