package dev.millrace.internal.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.Message;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class LiveDemoTest {
  @Test
  void theFirstFrameHasASwarmPlotsAndALog() {
    List<String> entities = new ArrayList<>();
    MessageSource demo = new LiveDemo();
    Iterator<MessageBatch> once = List.of(demo.next(100)).iterator();
    MessageSource first = unused -> once.hasNext() ? once.next() : null;
    first.forEach(
        message -> {
          if (message instanceof Message.AddChunk add) {
            entities.add(add.chunk().entity().toString());
          }
        });
    assertThat(entities).contains("/swarm", "/leader/x", "/leader/y", "/leader/z", "/log");
  }
}
