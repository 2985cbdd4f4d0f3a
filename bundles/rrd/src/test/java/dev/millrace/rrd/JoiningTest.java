package dev.millrace.rrd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.ComponentDescriptor;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.fixtures.Recordings;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageEncoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A sink that takes joined chunks must get the same rows and the same damage as one that takes each
 * message.
 */
class JoiningTest {
  private static final ComponentSpec TEXT =
      ComponentSpec.of(ComponentDescriptor.of("text"), DataType.of(TypeKind.UTF8));

  @TempDir Path folder;

  /**
   * Notes each entity's cells in order, and starts new lists at each command or damaged message.
   */
  private static final class Noted implements MessageBatch.Sink {
    final List<Object> steps = new ArrayList<>();
    final boolean joins;
    Map<String, List<String>> cells = new TreeMap<>();
    int messages;
    int chunks;

    Noted(ByteSource bytes, boolean joins) {
      this.joins = joins;
      new RrdReader(
              bytes,
              warning -> steps.add("warning at " + warning.getMessage().replaceFirst(".*?: ", "")))
          .drainTo(this);
      step("end");
    }

    private void step(String what) {
      steps.add(cells);
      steps.add(what);
      cells = new TreeMap<>();
    }

    @Override
    public boolean takesJoined() {
      return joins;
    }

    @Override
    public void accept(Message message) {
      acceptJoined(message, 1);
    }

    @Override
    public void acceptJoined(Message message, int count) {
      messages += count;
      if (message instanceof Message.AddChunk add) {
        chunks++;
        List<String> own =
            cells.computeIfAbsent(
                add.store() + " " + add.chunk().entity(), unused -> new ArrayList<>());
        IntStream.range(0, add.chunk().rowCount())
            .forEach(
                row ->
                    own.addAll(
                        Recordings.cells(Stream.of(Chunks.slice(add.chunk(), row, row + 1)))));
      } else {
        step(message.getClass().getSimpleName());
      }
    }

    @Override
    public void refuse(InputException problem) {
      step(problem.getMessage().replaceFirst(".*?: ", ""));
    }
  }

  private static List<Message> log(Random random, int count) {
    List<Message> log = new ArrayList<>(List.of(Message.SetStoreInfo.of(Recordings.STORE)));
    for (int i = 0; i < count; i++) {
      String entity = "/e" + random.nextInt(3);
      Row.Builder row = Row.builder().at(Recordings.FRAME, random.nextInt(1000));
      log.add(
          switch (random.nextInt(40)) {
            case 0 -> Message.SetStoreInfo.of(Recordings.STORE);
            case 1 ->
                Recordings.in(StoreId.recording("tests", "two"), Recordings.scalar(entity, i));
            case 2, 3, 4 -> Recordings.scalars(entity, i, i + 3);
            case 5, 6, 7, 8, 9, 10 ->
                Recordings.add(
                    "/text", row.with(TEXT, random.nextInt(5) == 0 ? "bäd" : "good").build());
            case 11, 12, 13, 14 ->
                Recordings.add(
                    "/blob",
                    row.with(
                            Recordings.BLOB.descriptor(),
                            Recordings.blob(new byte[] {1, (byte) i, 3}))
                        .build());
            default -> Recordings.scalar(entity, i);
          });
    }
    return log;
  }

  /** Without compression, so that damage reaches the Arrow stream. */
  private static byte[] plain(List<Message> log) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(Framing.header());
    MessageEncoder encoder = new MessageEncoder(false, false);
    for (Message message : log) {
      MessageEncoder.Encoded encoded = encoder.encode(message);
      out.writeBytes(Framing.prefix(encoded.kind(), encoded.length()));
      out.write(encoded.array(), encoded.at(), encoded.length());
    }
    return out.toByteArray();
  }

  private static Noted assertJoiningChangesNothing(byte[] file) {
    Noted each = new Noted(Rrds.stream(file), false);
    Noted joined = new Noted(Rrds.stream(file), true);
    assertThat(joined.steps).isEqualTo(each.steps);
    assertThat(joined.messages).isEqualTo(each.messages);
    return joined;
  }

  @Test
  void twinsBecomeFewChunks() {
    assertThat(assertJoiningChangesNothing(plain(log(new Random(1), 600))).chunks).isLessThan(400);
  }

  @Test
  void rerunsOwnFilesGiveTheSameRows() throws IOException {
    for (Path file : Rrds.fixtures().toList()) {
      byte[] once = Files.readAllBytes(file);
      assertJoiningChangesNothing(Recordings.concat(once, once));
    }
  }

  @Test
  void damageToATwinIsFoundAsInAnyMessage() {
    Random random = new Random(2);
    byte[] sound = plain(log(random, 40));
    for (int round = 0; round < 300; round++) {
      byte[] damaged = sound.clone();
      for (int i = 0; i < 12; i++) {
        damaged[sound.length / 4 + random.nextInt(sound.length * 3 / 4)] ^=
            (byte) (1 << random.nextInt(8));
      }
      assertJoiningChangesNothing(damaged);
    }
  }

  @Test
  void theReservedTimeIsRefusedInItsOwnMessage() {
    long mark = 0x1122334455667788L;
    byte[] file =
        plain(
            List.of(
                Message.SetStoreInfo.of(Recordings.STORE),
                Recordings.scalar("/e", 1),
                Recordings.scalar("/e", 2),
                Recordings.scalar("/e", mark),
                Recordings.scalar("/e", 4)));
    IntStream.range(0, file.length - 8)
        .filter(at -> Bytes.getLong(file, at) == mark)
        .forEach(at -> Bytes.putLong(file, at, Long.MIN_VALUE));
    Noted joined = assertJoiningChangesNothing(file);
    assertThat(joined.messages).isEqualTo(4);
    assertThat(joined.steps.toString()).contains("reserved time");
  }

  /** Other threads check the framing of a file's later blocks, and never that of a stream. */
  @Test
  void aFileThatIsReadAheadGivesWhatAStreamDoes() throws IOException {
    Random random = new Random(3);
    byte[] file = plain(log(random, 8000));
    assertThat(file.length).isGreaterThan(8 << 20);
    for (int i = 0; i < 12; i++) {
      int at = file.length / 2 + random.nextInt(file.length / 2 - 3000);
      Arrays.fill(file, at, at + random.nextInt(3000), (byte) 2);
    }
    try (ByteSource bytes = ByteSource.of(Files.write(folder.resolve("damaged.rrd"), file))) {
      assertThat(new Noted(bytes, true).steps).isEqualTo(new Noted(Rrds.stream(file), false).steps);
    }
  }
}
