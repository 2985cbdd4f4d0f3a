package dev.millrace.rrd;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.error.Limits;
import dev.millrace.rrd.footer.ManifestBuilder;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageEncoder;
import dev.millrace.rrd.wire.ProtoPieces;
import dev.millrace.rrd.wire.StreamHeader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes an .rrd stream that Rerun 0.31 and later read, with a full footer. For one thread. It
 * neither buffers nor closes its output.
 *
 * <p>The header gives the version of Rerun that logged the first store, so it is written with the
 * first message. The footer takes a few dozen bytes of memory per chunk until it is written. A
 * footer that would unpack to more than a message may hold is left out: the stream is then complete
 * without one, and readers go through it from start to end.
 */
public final class RrdWriter {
  /** Leaves room for what {@link #footerBytes} does not count. */
  private static final long MAX_FOOTER_BYTES = Limits.MESSAGE_BYTES - (Limits.MESSAGE_BYTES >> 4);

  private final OutputStream out;
  private final boolean checksums;
  private final MessageEncoder encoder;
  private final Set<StoreId> stores = new HashSet<>();

  /** Empty once the footer has grown too large. */
  private final Map<StoreId, ManifestBuilder> manifests = new LinkedHashMap<>();

  private Message.@Nullable SetStoreInfo lastInfo;
  private long offset = Framing.HEADER_BYTES;
  private long chunkCount;
  private long footerBytes;
  private boolean omitted;

  public RrdWriter(OutputStream out) throws IOException {
    this(out, false);
  }

  /**
   * With checksums, each message ends in a field that Rerun ignores and that Millrace's readers
   * check.
   */
  public RrdWriter(OutputStream out, boolean checksums) throws IOException {
    this.out = out;
    this.checksums = checksums;
    this.encoder = newEncoder();
  }

  /** Writes one message as it is. A store that has had no info yet is given one first. */
  public void write(Message message) throws IOException {
    write(message, null);
  }

  MessageEncoder newEncoder() {
    return new MessageEncoder(true, checksums);
  }

  /** Likewise, with its bytes if they are at hand. */
  void write(Message message, MessageEncoder.@Nullable Encoded ready) throws IOException {
    if (stores.add(message.store()) && !(message instanceof Message.SetStoreInfo)) {
      write(Message.SetStoreInfo.of(message.store()));
    }
    if (message instanceof Message.SetStoreInfo info) {
      if (lastInfo == null) {
        out.write(Framing.header(StreamHeader.of(info.source())));
      }
      lastInfo = info;
      if (hasFooter()) {
        manifests.computeIfAbsent(info.store(), ManifestBuilder::new);
      }
    }
    MessageEncoder.Encoded encoded = ready != null ? ready : encoder.encode(message);
    long at = frame(encoded);
    if (message instanceof Message.AddChunk add) {
      chunkCount++;
      if (hasFooter()) {
        list(add, at, encoded);
      }
    }
  }

  /**
   * Gives up the footer, for a stream that is indexed otherwise. The stream is complete without it.
   */
  public void omitFooter() {
    omitted = true;
    footerBytes = 0;
    manifests.clear();
  }

  private boolean hasFooter() {
    return !omitted && footerBytes <= MAX_FOOTER_BYTES;
  }

  private void list(Message.AddChunk add, long at, MessageEncoder.Encoded encoded) {
    ManifestBuilder manifest = requireNonNull(manifests.get(add.store()));
    footerBytes -= manifest.bytes();
    manifest.add(add.chunk(), at, encoded.length(), encoded.streamBytes());
    footerBytes += manifest.bytes();
    if (!hasFooter()) {
      manifests.clear();
    }
  }

  /** Like {@link #write}, for where no checked exception can pass. */
  public void writeUnchecked(Message message) {
    try {
      write(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes the footer and flushes. Nothing may be written afterwards. */
  public void finish() throws IOException {
    if (lastInfo == null) {
      out.write(Framing.header());
    }
    // Only a store info can say that no footer follows, so a stream without any gets an empty one.
    if (hasFooter() || lastInfo == null) {
      writeFooter();
    } else {
      frame(encoder.encodeInsteadOfFooter(lastInfo));
    }
    out.flush();
  }

  private void writeFooter() throws IOException {
    ProtoPieces footer = new ProtoPieces();
    manifests.values().forEach(manifest -> footer.add(1, manifest.build()));
    write(Framing.prefix(Framing.END, ProtoPieces.size(footer.pieces())));
    Framing.Trailer trailer = Framing.Trailer.of(offset, footer.pieces());
    for (byte[] piece : footer.pieces()) {
      write(piece);
    }
    write(trailer.toBytes());
  }

  public long bytesWritten() {
    return offset;
  }

  /**
   * About the size of the footer so far, unpacked. It has a value per chunk for every column of the
   * chunk's store.
   */
  public long footerBytes() {
    return footerBytes;
  }

  public long chunksWritten() {
    return chunkCount;
  }

  /** Returns the offset of the protobuf. */
  private long frame(MessageEncoder.Encoded message) throws IOException {
    write(Framing.prefix(message.kind(), message.length()));
    out.write(message.array(), message.at(), message.length());
    offset += message.length();
    return offset - message.length();
  }

  private void write(byte[] bytes) throws IOException {
    out.write(bytes, 0, bytes.length);
    offset += bytes.length;
  }
}
