package dev.millrace.journal.directory;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.internal.journal.DataDirectory;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * Holds all segments of a data directory open, so that a hub cannot take them away while they are
 * read through.
 */
public final class DirectoryReader implements DataDirectory {
  /** How often a reader starts again because a hub has replaced a file under it. */
  static final int ATTEMPTS = 20;

  private final List<SegmentReader> segments = new ArrayList<>();
  private final DamagePolicy onDamage;

  private DirectoryReader(DamagePolicy onDamage) {
    this.onDamage = onDamage;
  }

  public static DirectoryReader open(Folder folder, DamagePolicy onDamage) {
    for (int attempt = 1; ; attempt++) {
      Manifest manifest = Manifest.read(folder);
      DirectoryReader reader = new DirectoryReader(onDamage);
      boolean opened = false;
      try {
        List<Segment> missing =
            manifest.segments().stream()
                .filter(segment -> !segment.isEmptied() && !reader.add(folder, segment))
                .toList();
        if (missing.isEmpty() || attempt == ATTEMPTS || Manifest.read(folder).equals(manifest)) {
          missing.stream()
              .filter(segment -> segment.state() != Segment.State.OPEN)
              .forEach(segment -> onDamage.handle(SegmentReader.missing(folder, segment)));
          opened = true;
          return reader;
        }
      } finally {
        if (!opened) {
          reader.close();
        }
      }
    }
  }

  /** False if the file is not there. */
  private boolean add(Folder folder, Segment segment) {
    try {
      SegmentReader reader = new SegmentReader(folder.open(segment.name()), segment);
      segments.add(reader);
      if (!segment.isFinished() && reader.isUnstarted()) {
        segments.remove(segments.size() - 1).close();
      }
      return true;
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw new InputException(folder.nameOf(segment.name()), InputException.describe(e));
    }
  }

  @Override
  public List<DataDirectory.File> files() {
    return segments.stream()
        .map(reader -> new DataDirectory.File(reader, reader.segment.isFinished()))
        .toList();
  }

  @Override
  public MessageSource messages() {
    Deque<MessageSource> sources = new ArrayDeque<>();
    for (SegmentReader reader : segments) {
      sources.add(reader.messages(onDamage));
      Iterator<Segment.Part> lacking =
          reader.segment.liveParts().stream().filter(part -> !part.lost().isNone()).iterator();
      sources.add(unused -> lacking.hasNext() ? horizonOf(lacking.next()) : null);
    }
    return maxMessages -> {
      MessageBatch batch = null;
      while (!sources.isEmpty() && (batch = sources.element().next(maxMessages)) == null) {
        sources.remove();
      }
      return batch;
    };
  }

  private static MessageBatch horizonOf(Segment.Part part) {
    return MessageBatch.of(List.of(new Message.RaiseHorizon(part.store(), part.lost())));
  }

  @Override
  public void close() {
    segments.forEach(DirectoryReader::close);
  }

  static void close(ByteSource file) {
    try {
      file.close();
    } catch (IOException e) {
      throw new InputException(file.name(), InputException.describe(e));
    }
  }
}
