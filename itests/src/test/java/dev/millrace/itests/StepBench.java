package dev.millrace.itests;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.CollectionStep;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreWriter;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.rrd.Rrds;
import dev.millrace.store.MemoryStore;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** Times each step of collection on one thread, so that no other takes the core away meanwhile. */
final class StepBench {
  private static final MemoryBudget BUDGET = new MemoryBudget(64_000_000);
  private static final int PASSES = 4;

  private StepBench() {}

  /**
   * Each pass is a new recording, and the first warms up. Steps in which Java's own collector ran
   * are left out.
   */
  static void run(Path workloads) throws IOException {
    for (String name : List.of("air-traffic", "clocks", "shuffled", "camera")) {
      MemoryStore store = new MemoryStore();
      StoreWriter writer = store.openWriter();
      LongStream.Builder nanos = LongStream.builder();
      for (int pass = 0; pass < PASSES; pass++) {
        StoreId recording = StoreId.recording("steps", "pass-" + pass);
        try (ByteSource file = ByteSource.of(workloads.resolve(name + ".rrd"))) {
          MessageSource source = Rrds.reader(file);
          for (MessageBatch batch = source.next(250); batch != null; batch = source.next(250)) {
            List<Message> messages = new ArrayList<>();
            batch.decode(MessageBatch.Sink.strict(messages::add));
            writer.write(
                Recordings.additions(messages).stream()
                    .<Message>map(add -> Recordings.in(recording, add))
                    .toList());
            collect(store, writer, pass == 0 ? unused -> {} : nanos);
          }
        }
      }
      long[] sorted = nanos.build().sorted().toArray();
      System.out.printf(
          "steps, %s: %d; median %.2f ms, 99th percentile %.2f ms, longest %.2f ms%n",
          name,
          sorted.length,
          (double) sorted[sorted.length / 2] / 1e6,
          (double) sorted[sorted.length * 99 / 100] / 1e6,
          (double) sorted[sorted.length - 1] / 1e6);
    }
  }

  private static void collect(MemoryStore store, StoreWriter writer, LongConsumer nanos) {
    for (CollectionStep step = writer.collect(BUDGET.history(), BUDGET.target());
        step != null;
        step = writer.collect(BUDGET.history(), BUDGET.target())) {
      long pauses = pauses();
      Recordings.commit(store, step);
      if (pauses() == pauses) {
        nanos.accept(step.outcome().longestNanos());
      }
    }
  }

  private static long pauses() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}
