package dev.millrace.worker.single;

import dev.millrace.api.ingest.IngestStrategy;
import dev.millrace.testkit.StrategyContract;

class SingleStrategyTest extends StrategyContract {
  @Override
  protected IngestStrategy newStrategy() {
    return new SingleStrategy();
  }
}
