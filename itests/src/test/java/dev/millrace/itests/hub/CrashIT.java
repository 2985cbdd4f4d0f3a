package dev.millrace.itests.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.RawWriter;
import dev.millrace.itests.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kills a busy hub at random moments. The property "kills" says how often. */
class CrashIT {
  private static final int ROWS = 40;

  @TempDir Path folder;

  /** Writes consecutive frames of its own entity until the hub is gone. */
  private static final class Source {
    final String entity;
    final boolean acknowledged;

    /** By the time at which they were sent or acknowledged, the rows that must be there. */
    final NavigableMap<Long, Long> sent = new TreeMap<>();

    final List<Long> expected = new ArrayList<>();
    long next;

    Source(String entity, boolean acknowledged) {
      this.entity = entity;
      this.acknowledged = acknowledged;
    }

    Void run(int port) throws Exception {
      sent.clear();
      try {
        while (true) {
          try (RawWriter writer = new RawWriter(port)) {
            do {
              long from = next;
              next += ROWS;
              writer.write(
                  RawWriter.framed(
                      LongStream.range(from, next)
                          .mapToObj(frame -> Recordings.scalar(entity + "/" + frame % 4, frame))
                          .toList()));
              if (acknowledged && !writer.finish()) {
                return null;
              }
              sent.put(System.nanoTime(), from);
              Thread.sleep(acknowledged ? 0 : 20);
            } while (!acknowledged);
          }
        }
      } catch (IOException killed) {
        return null;
      }
    }

    void expectAsOf(long killNanos) {
      (acknowledged ? sent : sent.headMap(killNanos - TimeUnit.SECONDS.toNanos(1)))
          .values()
          .forEach(from -> expected.addAll(Recordings.range(from, from + ROWS)));
    }
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void itRestartsWithAllThatWasAcknowledgedOrIsOlderThanASecond() throws Exception {
    int kills = Integer.getInteger("kills", 4);
    Random random = new Random(kills);
    List<Source> sources =
        List.of(new Source("/acknowledged", true), new Source("/streamed", false));
    ExecutorService threads = Executors.newCachedThreadPool();
    int inCompaction = 0;
    int inRotation = 0;
    for (int round = 0; round <= kills; round++) {
      try (HubProcess hub = new HubProcess(folder, "--segment-size", "30kB", "--no-console")) {
        List<Message.AddChunk> chunks = hub.export();
        for (Source source : sources) {
          List<Long> frames =
              Recordings.frames(
                  chunks.stream()
                      .map(Message.AddChunk::chunk)
                      .filter(chunk -> chunk.entity().toString().startsWith(source.entity)));
          Set<Long> distinct = new HashSet<>(frames);
          assertThat(source.expected.stream().filter(frame -> !distinct.contains(frame)))
              .as("lost by %s in round %d", source.entity, round)
              .isEmpty();
          assertThat(frames).hasSameSizeAs(distinct);
        }
        assertThat(hub.client().stores().stream().mapToLong(StoreStatus::memoryRows).sum())
            .isEqualTo(chunks.stream().mapToLong(add -> add.chunk().rowCount()).sum());
        assertThat(hub.log().contains("cut off, and may lack their last second: tests/one"))
            .as(hub.log())
            .isEqualTo(round > 0);
        if (round < kills) {
          List<Future<Void>> running =
              sources.stream().map(source -> threads.submit(() -> source.run(hub.port))).toList();
          Thread.sleep(1500 + random.nextInt(1500));
          // Every third kill waits for a compaction, and every third for the gap between two
          // segments.
          int moment = round % 3;
          Await.until(() -> moment == 0 || (moment == 1 ? isInCompaction() : isInRotation()));
          long killNanos = System.nanoTime();
          hub.kill();
          inCompaction += isInCompaction() ? 1 : 0;
          inRotation += isInRotation() ? 1 : 0;
          for (Future<Void> source : running) {
            source.get(1, TimeUnit.MINUTES);
          }
          sources.forEach(source -> source.expectAsOf(killNanos));
        }
      }
    }
    threads.shutdown();
    assertThat(sources).allMatch(source -> !source.expected.isEmpty());
    Run.millrace("verify", folder).ok();
    System.out.printf(
        "%d kills: %d in a compaction, %d in a rotation; %d acknowledged and %d streamed rows checked%n",
        kills,
        inCompaction,
        inRotation,
        sources.get(0).expected.size(),
        sources.get(1).expected.size());
  }

  private boolean isInCompaction() throws IOException {
    return !Files.readString(folder.resolve("manifest.json")).contains("\"garbage\":[]");
  }

  private boolean isInRotation() throws IOException {
    return !Files.readString(folder.resolve("manifest.json")).contains("\"open\"");
  }
}
