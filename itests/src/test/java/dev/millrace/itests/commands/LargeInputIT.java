package dev.millrace.itests.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreSource;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.fixtures.Recordings;
import dev.millrace.itests.Run;
import dev.millrace.rrd.RrdWriter;
import dev.millrace.rrd.Rrds;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code optimize} and {@code query} on ten times their memory, by way of temporary files and of
 * the footer.
 */
class LargeInputIT {
  private static final int ROWS = 160_000;

  @TempDir static Path folder;
  private static Path input;

  /** 330 MB in small chunks, with the frames shuffled and some chunks sent again at the end. */
  @BeforeAll
  static void write() throws IOException {
    input = folder.resolve("large.rrd");
    List<Long> frames = new ArrayList<>(Recordings.range(0, ROWS));
    Collections.shuffle(frames, new Random(1));
    List<Message> again = new ArrayList<>();
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(input))) {
      RrdWriter writer = new RrdWriter(out);
      writer.write(
          new Message.SetStoreInfo(Recordings.STORE, RowId.next(), StoreSource.other("the test")));
      writer.write(Recordings.add("/fixed", Row.builder().with(Recordings.VALUE, 7).build()));
      for (int from = 0; from < ROWS; from += 4) {
        Message chunk =
            Recordings.add(
                "/e" + from % 3,
                frames.subList(from, from + 4).stream()
                    .map(
                        frame ->
                            Row.builder()
                                .at(Recordings.FRAME, frame)
                                .with(Recordings.VALUE, frame)
                                .with(Recordings.BLOB.descriptor(), Recordings.noise(2000))
                                .build())
                    .toArray(Row[]::new));
        writer.write(chunk);
        if (from % 10_000 == 0) {
          again.add(chunk);
        }
      }
      again.forEach(writer::writeUnchecked);
      writer.finish();
    }
  }

  private static void assertEveryRow(Path file, String memory) {
    List<String> lines =
        Run.millrace(
                "query",
                file,
                "--memory-limit",
                memory,
                "--index",
                "frame",
                "--all-rows",
                "--select",
                "frame,/e0:Scalars:scalars,/e1:Scalars:scalars,/e2:Scalars:scalars,/fixed:Scalars:scalars",
                "--format",
                "csv")
            .ok()
            .lines()
            .skip(1)
            .map(line -> line.replaceAll(",+", ","))
            .toList();
    assertThat(lines)
        .isEqualTo(
            LongStream.range(0, ROWS).mapToObj(frame -> frame + "," + frame + ".0,7.0").toList());
  }

  @Test
  void queryGivesEveryRowInOrder() {
    assertEveryRow(input, "32MB");
  }

  @Test
  void optimizeKeepsEveryRowOnceAndItsFooterServesAQuery() {
    Path out = folder.resolve("optimized.rrd");
    assertThat(
            Run.shell(
                    "TMPDIR=$3 \"$0\" optimize \"$1\" -o \"$2\" --memory-limit 32MB",
                    input,
                    out,
                    folder.resolve("missing"))
                .failure(1))
        .contains("missing: cannot hold", "TMPDIR");
    Run.shell("TMPDIR=$3 \"$0\" optimize \"$1\" -o \"$2\" --memory-limit 32MB", input, out, folder)
        .ok();
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("large.rrd", "optimized.rrd");
    Run.millrace("optimize", out, "-o", out, "--memory-limit", "32MB").ok();
    assertThat(Run.millrace("print", out).ok()).contains("the test");
    assertThat(Run.millrace("ingest", out, "--json").ok())
        .contains("\"rows\":" + (ROWS + 1) + ",", "\"dropped_cells\":0");
    assertEveryRow(out, "2GB");
    assertEveryRow(out, "32MB");
  }

  @Test
  void optimizeEndsWhenTheStoreInfosAloneTakeHalfOfTheMemory(@TempDir Path own) throws IOException {
    Path many = own.resolve("many.rrd");
    List<Message> infos =
        IntStream.range(0, 2500)
            .<Message>mapToObj(
                i ->
                    new Message.SetStoreInfo(
                        StoreId.recording("app", "r" + i),
                        RowId.next(),
                        StoreSource.other("x".repeat(8000))))
            .toList();
    Files.write(many, Rrds.write(infos));
    assertThat(
            Run.shell("TMPDIR= \"$0\" optimize \"$1\" -o \"$1\" --memory-limit 32MB --json", many)
                .ok())
        .contains("\"recordings\":2500,");
  }

  private static String withoutTimeAndHeap(Object... command) {
    return Run.millrace(command).ok().replaceAll("\"(seconds|store_bytes)\":[-.0-9E]+", "");
  }

  /** Naming a strategy makes the command load the file. */
  @Test
  void imagesThatAreReadThroughTheFooterCountAsIfTheyWereLoaded(@TempDir Path own)
      throws IOException {
    List<Message> frames =
        IntStream.range(0, 70)
            .<Message>mapToObj(frame -> Recordings.image(frame, 500_000))
            .collect(Collectors.toList());
    Path images = Files.write(own.resolve("images.rrd"), Rrds.write(frames));
    assertThat(withoutTimeAndHeap("stats", images, "--json"))
        .contains("\"messages\":71,")
        .isEqualTo(withoutTimeAndHeap("stats", images, "--json", "--strategy", "partitioned"));
    assertThat(
            Run.shell(
                    "MILLRACE_JAVA_OPTS='-Xmx32m -Xmn16m' \"$0\" optimize \"$1\" -o \"$1\"", images)
                .ok())
        .contains("Wrote 70 chunks");
    assertThat(Run.millrace("stats", images, images, "--json").ok())
        .contains("\"rows\":70,", "\"dropped_cells\":70,");

    byte[] damaged = Files.readAllBytes(images);
    Arrays.fill(damaged, 20_000_000, 20_600_000, (byte) 0xFF);
    Files.write(images, damaged);
    assertThat(Run.millrace("stats", images).failure(1)).contains("images.rrd", "damaged message");
    assertThat(Run.millrace("stats", images, "--json", "--continue-on-error").ok())
        .contains("\"refused_messages\":1,");
  }
}
