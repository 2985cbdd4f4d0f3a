package dev.millrace.journal;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.internal.journal.Outbox;
import java.io.IOException;

/** A segment's header, followed by a stretch of the segment. */
record StretchBytes(ByteSource file, Outbox.Stretch stretch) implements ByteSource {
  @Override
  public String name() {
    return file.name();
  }

  @Override
  public long size() {
    return Outbox.HEADER_BYTES + stretch.to() - stretch.from();
  }

  @Override
  public int read(long position, byte[] target, int at, int length) throws IOException {
    if (position < Outbox.HEADER_BYTES) {
      return file.read(
          position, target, at, (int) Math.min(length, Outbox.HEADER_BYTES - position));
    }
    return position >= size()
        ? -1
        : file.read(
            stretch.from() + position - Outbox.HEADER_BYTES,
            target,
            at,
            (int) Math.min(length, size() - position));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
