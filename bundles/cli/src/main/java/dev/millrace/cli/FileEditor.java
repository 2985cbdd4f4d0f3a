package dev.millrace.cli;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.read.Reading;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.cli.output.OutputFile;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.internal.inputs.IndexedFiles;
import dev.millrace.internal.inputs.LocalRuns;
import dev.millrace.internal.query.Chooser;
import dev.millrace.internal.query.Tags;
import dev.millrace.rrd.ParallelWriter;
import dev.millrace.rrd.RrdFile;
import dev.millrace.rrd.RrdReader;
import dev.millrace.rrd.RrdWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Changes recordings in .rrd files. A file is copied message by message and replaced in one step,
 * or deleted once it has no recording.
 */
record FileEditor(StoredRuns stored) implements RunEditor {
  /**
   * How long a file without a footer must have been unchanged before it is edited. A program may
   * still be writing such a file, and its later rows would be lost with the file that was replaced.
   */
  private static final Duration QUIET = Duration.ofMinutes(1);

  @Override
  public List<StoreStatus> stores(RecordingChoice choice) {
    return LocalRuns.describe(choice, stored.recordings);
  }

  /** A recording that lies in several files gets the properties in each. */
  @Override
  public void tag(List<StoreId> recordings, List<String> properties) throws IOException {
    Map<Path, List<Message>> added = new LinkedHashMap<>();
    for (StoreId id : recordings) {
      try (Reading recording = requireNonNull(stored.recordings.open(id))) {
        List<Message> tags = Tags.messages(recording, properties);
        filesOf(id)
            .forEach(file -> added.computeIfAbsent(file, unused -> new ArrayList<>()).addAll(tags));
      }
    }
    for (Map.Entry<Path, List<Message>> file : added.entrySet()) {
      rewrite(file.getKey(), message -> true, file.getValue());
    }
  }

  /** A file is changed once, however many of the recordings it has. */
  @Override
  public void drop(List<StoreId> recordings, Progress progress) throws IOException {
    Set<StoreId> unwanted = Set.copyOf(recordings);
    Set<Path> changed = new HashSet<>();
    for (StoreId recording : recordings) {
      List<Path> files = stored.files.filesOf(recording).stream().filter(changed::add).toList();
      refuseUnfinished(files);
      remove(unwanted, files);
      progress.dropped(recording);
    }
  }

  /** A file's blueprints go with its last recording. */
  private static void remove(Set<StoreId> unwanted, List<Path> files) throws IOException {
    for (Path file : files) {
      List<StoreId> ids = new IndexedFiles(List.of(file), DamagePolicy.STOP, cutOff -> {}).ids();
      boolean hasRecording = ids.stream().anyMatch(id -> !id.isBlueprint());
      if (ids.stream()
          .allMatch(id -> unwanted.contains(id) || (id.isBlueprint() && hasRecording))) {
        delete(file);
      } else {
        rewrite(file, message -> !unwanted.contains(message.store()), List.of());
      }
    }
  }

  @Override
  public Map<String, Integer> drop(List<StoreId> recordings, List<String> contents)
      throws IOException {
    EntityFilter filter = EntityFilter.parse(contents);
    Map<String, Integer> counts = new LinkedHashMap<>();
    Set<Path> files = new LinkedHashSet<>();
    for (StoreId id : recordings) {
      try (Reading recording = requireNonNull(stored.recordings.open(id))) {
        int count = (int) recording.entities().stream().filter(filter::matches).count();
        if (count > 0) {
          counts.put(id.toString(), count);
          files.addAll(filesOf(id));
        }
      }
    }
    if (counts.isEmpty()) {
      throw Chooser.noEntityIn(recordings);
    }
    Set<StoreId> chosen = Set.copyOf(recordings);
    for (Path file : files) {
      rewrite(
          file,
          message ->
              !(message instanceof Message.AddChunk add
                  && chosen.contains(add.store())
                  && filter.matches(add.chunk().entity())),
          List.of());
    }
    return counts;
  }

  private static void delete(Path file) {
    try {
      Files.delete(file);
    } catch (IOException e) {
      throw new InputException(file.toString(), "cannot delete: " + InputException.describe(e));
    }
  }

  private List<Path> filesOf(StoreId recording) throws IOException {
    List<Path> files = stored.files.filesOf(recording);
    refuseUnfinished(files);
    return files;
  }

  private static void refuseUnfinished(List<Path> files) throws IOException {
    for (Path file : files) {
      try (ByteSource bytes = ByteSource.of(file)) {
        if (RrdFile.footerBytes(bytes) == Long.MAX_VALUE
            && Files.getLastModifiedTime(file).toInstant().plus(QUIET).isAfter(Instant.now())) {
          throw new InputException(
              file.toString(),
              "a program may still be writing this file, since it has no footer and changed within the last minute; try again later");
        }
      }
    }
  }

  private static void rewrite(Path file, Predicate<Message> kept, List<Message> added)
      throws IOException {
    try (OutputFile replacement = new OutputFile(file);
        ByteSource bytes = ByteSource.of(file)) {
      replacement.write(
          out -> {
            ParallelWriter writer = new ParallelWriter(new RrdWriter(out));
            new RrdReader(
                    bytes,
                    unread -> {
                      throw new InputException(
                          file.toString(),
                          "the file was not changed, since part of it cannot be read; `millrace optimize` can save the readable part");
                    })
                .forEach(
                    message -> {
                      if (kept.test(message)) {
                        writer.accept(message);
                      }
                    });
            added.forEach(writer);
            writer.finish();
            return writer;
          });
    }
  }

  @Override
  public void close() {
    stored.close();
  }
}
