package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.StoreId;
import dev.millrace.internal.ingest.MemoryBudget;
import dev.millrace.internal.journal.Backup;
import dev.millrace.internal.journal.Journal;
import dev.millrace.internal.journal.JournalSettings;
import dev.millrace.internal.journal.Outbox;
import dev.millrace.internal.read.Shelf;
import dev.millrace.internal.recordings.MergedRecordings;
import dev.millrace.internal.recordings.ReadingMemory;
import dev.millrace.internal.rrd.Frames;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.journal.DiskJournal;
import dev.millrace.journal.directory.BackupDirectory;
import dev.millrace.journal.directory.DirectoryReader;
import dev.millrace.journal.directory.DirectoryShelf;
import dev.millrace.journal.directory.Disk;
import dev.millrace.journal.directory.Folder;
import dev.millrace.journal.directory.LockedDirectory;
import dev.millrace.journal.directory.Manifest;
import dev.millrace.journal.directory.Segment;
import dev.millrace.journal.index.Contents;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32C;

/** The fuzz targets for the files of a data directory, and for the stream that copies them. */
final class FuzzedJournal {
  private static final String SEGMENT = "segment-00000001.rrd";
  private static final String INDEX = Segment.indexOf(SEGMENT);

  /** The small files that a hub or a backup reads, in the order of the parts of an input. */
  private static final List<String> NOTES =
      List.of(
          "hub-id.json",
          "unfinished.json",
          "default-disk-limit.json",
          "forward-to.json",
          "forwarded.json",
          "loaded.txt");

  /** Syncing would take nearly all of the fuzzer's time. */
  private static final Disk UNSYNCED =
      new Disk() {
        @Override
        public void sync(Path file, FileChannel channel) {}

        @Override
        public void syncDirectory(Path directory) {}
      };

  /** The files of a sound directory with one segment, by name. */
  private static final Map<String, byte[]> SOUND = soundFiles();

  /** Where each block of the sound index ends. */
  private static final List<Integer> BLOCK_ENDS = blockEnds(SOUND.get(INDEX));

  private FuzzedJournal() {}

  private static Map<String, byte[]> soundFiles() {
    try {
      Path directory = FuzzedInput.emptyFolder("journal");
      byte[] rows = FuzzedInput.segment();
      Contents contents = new Contents();
      Frames.scan(FuzzedInput.source(rows), DamagePolicy.STOP, warning -> {}, contents::add);
      try (LockedDirectory locked = LockedDirectory.open(directory, UNSYNCED)) {
        locked.nextNumber();
        Segment segment =
            locked.describe(Segment.open(SEGMENT), Segment.State.SETTLED, contents, rows.length);
        locked.update(manifest -> manifest.with(segment));
      }
      return Map.of(
          SEGMENT,
          rows,
          INDEX,
          Files.readAllBytes(directory.resolve(INDEX)),
          Manifest.FILE,
          Files.readAllBytes(directory.resolve(Manifest.FILE)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Integer> blockEnds(byte[] index) {
    List<Integer> ends = new ArrayList<>();
    for (int start = 0, end = 5; end <= index.length; end++) {
      if (end > start + 4
          && checksum(index, start, end) == ByteBuffer.wrap(index).getInt(end - 4)) {
        ends.add(end);
        start = end;
      }
    }
    return ends;
  }

  private static int checksum(byte[] index, int start, int end) {
    CRC32C sum = new CRC32C();
    sum.update(index, start, end - 4 - start);
    return (int) sum.getValue();
  }

  /** Reads the sound directory, with one file replaced, in both ways that commands read one. */
  private static void readWith(String name, byte[] content) {
    Folder folder =
        new Folder() {
          @Override
          public String name() {
            return "directory";
          }

          @Override
          public String nameOf(String file) {
            return file;
          }

          @Override
          public ByteSource open(String file) throws IOException {
            if (!SOUND.containsKey(file)) {
              throw new NoSuchFileException(file);
            }
            return FuzzedInput.source(file.equals(name) ? content : SOUND.get(file));
          }
        };
    DamagePolicy skip = DamagePolicy.skip(problem -> {});
    try (DirectoryReader reader = DirectoryReader.open(folder, skip)) {
      reader.messages().drainTo(skip.sink(message -> {}));
    }
    try (Shelf shelf = new DirectoryShelf(folder, skip)) {
      MergedRecordings recordings =
          new MergedRecordings(List.of(shelf), ReadingMemory.about(64 << 20));
      recordings.list();
      for (StoreId id : recordings.ids()) {
        try (Reading recording = recordings.open(id, skip)) {
          Optional.ofNullable(recording).ifPresent(FuzzedRecordings::readAll);
        }
      }
    }
  }

  static void manifest(byte[] input) {
    readWith(Manifest.FILE, input);
  }

  static List<byte[]> manifests() throws IOException {
    String sound = new String(SOUND.get(Manifest.FILE), UTF_8);
    return FuzzedInput.texts(
        sound,
        sound
            .replace("\"hidden\":{}", "\"hidden\":{\"0\":[\"/log\"]}")
            .replace(
                "\"lost\":{}", "\"lost\":{\"0\":{\"times\":{\"frame\":1},\"lost_entities\":1}}")
            .replace("\"garbage\":[]", "\"garbage\":[\"segment-00000009.rrd\"]"),
        sound.replace("settled", "open"),
        Files.readString(Path.of("journal/format-1/manifest.json"))
            .replace("segment-00000051.rrd", SEGMENT));
  }

  /** An index, whose blocks are given checksums that fit, so that the reader looks into them. */
  static void index(byte[] input) {
    byte[] index = Arrays.copyOf(input, SOUND.get(INDEX).length);
    int start = 0;
    for (int end : BLOCK_ENDS) {
      ByteBuffer.wrap(index).putInt(end - 4, checksum(index, start, end));
      start = end;
    }
    readWith(INDEX, index);
  }

  static List<byte[]> indexes() {
    return List.of(SOUND.get(INDEX));
  }

  /** One part for each of the small files, which a journal that forwards is then opened on. */
  static void notes(byte[] input) throws IOException {
    Path directory = FuzzedInput.emptyFolder("journal");
    for (Map.Entry<String, byte[]> file : SOUND.entrySet()) {
      Files.write(directory.resolve(file.getKey()), file.getValue());
    }
    List<byte[]> parts = FuzzedInput.parts(input, NOTES.size());
    for (int i = 0; i < NOTES.size(); i++) {
      Files.write(directory.resolve(NOTES.get(i)), parts.get(i));
    }
    try (LockedDirectory locked = LockedDirectory.open(directory, UNSYNCED)) {
      locked.unfinished().ifPresent(stores -> stores.forEach(Objects::requireNonNull));
      locked.loaded.has("a.csv 1", Set.of(StoreId.named("fleet/a")));
      locked.loaded.forget(Set.of(StoreId.named("fleet/a")));
    }
    // The journal only keeps account of forwarding, and never connects to this name.
    Journal journal =
        DiskJournal.open(
            new JournalSettings(
                directory, 0, JournalSettings.WhenFull.WAIT, 0, new MemoryBudget(64 << 20), true),
            UNSYNCED,
            line -> {});
    try {
      journal.id();
      journal.stats();
      Outbox outbox = journal.outbox();
      outbox.hasDelivered("t", 1);
      outbox.waiting();
      List<Outbox.Stretch> pending = outbox.pending();
      for (Outbox.Stretch stretch : pending) {
        try (ByteSource bytes = outbox.open(stretch)) {
          if (bytes != null) {
            bytes.stream(0).readAllBytes();
          }
        }
      }
      outbox.delivered(pending);
    } finally {
      journal.close(Duration.ofSeconds(5));
    }
  }

  static List<byte[]> noteSeeds() {
    String stores = "[{'kind':'recording','application_id':'fleet','recording_id':'a'}]";
    return FuzzedInput.json(
        String.join(
            FuzzedInput.SEPARATOR,
            "'robot'",
            stores,
            "1000000000",
            "'centre'",
            "{'segments':{'"
                + SEGMENT
                + "':{'seen':900,'gaps':[{'from':12,'to':500,'since':1,'turn':'live'}]}},'tables':{'t':1}}",
            "a.csv 1\t" + stores + "\nb.csv\n"));
  }

  /** The backup's own note of its origin, the hub's listing, and the bytes that the hub sends. */
  static void backup(byte[] input) throws IOException, InterruptedException {
    List<byte[]> parts = FuzzedInput.parts(input, 3);
    Backup.Listing listing = JsonCodec.read(parts.get(1), Backup.Listing.class);
    Path directory = FuzzedInput.emptyFolder("backup");
    LockedDirectory.open(directory, UNSYNCED).close();
    Files.write(directory.resolve("backup-of.json"), parts.get(0));
    Backup hub =
        new Backup() {
          @Override
          public Backup.Listing listing() {
            return listing;
          }

          @Override
          public void copy(List<String> names, Backup.Receiver receiver)
              throws InterruptedException {
            for (byte next : parts.get(2)) {
              receiver.accept(new byte[] {next});
            }
          }

          @Override
          public void close() {}
        };
    // The second run finds the files of the first.
    BackupDirectory.update(directory, hub, UNSYNCED);
    BackupDirectory.update(directory, hub, UNSYNCED);
  }

  static List<byte[]> backups() {
    return List.of(
        FuzzedInput.joined(
            FuzzedInput.json("{'hub':'h','contents':['" + SEGMENT + "']}").get(0),
            JsonCodec.write(
                new Backup.Listing(
                    "h",
                    new String(SOUND.get(Manifest.FILE), UTF_8),
                    List.of(
                        new Backup.File(SEGMENT, 3, 1000),
                        new Backup.File(INDEX, 2, 1000),
                        new Backup.File("tables/0a.arrows", 1, 1000)))),
            new byte[6]));
  }
}
