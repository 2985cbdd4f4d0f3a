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
 * Writes an .rrd stream that Rerun 0.31 and later can read. It is not thread-safe, and it neither
 * buffers nor closes its output. Call {@link #finish} at the end to write the footer, which is the
 * index of the chunks.
 *
 * <p>The header names the version of Rerun that logged the first store, so it is not written until
 * the first message. The footer takes a few dozen bytes of memory per chunk until it is written. If
 * the uncompressed footer would come near the limit of 1 GiB for a message, it is left out. The
 * stream is still complete, but readers must go through it from start to end.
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

  /** Creates a writer without checksums. */
  public RrdWriter(OutputStream out) throws IOException {
    this(out, false);
  }

  /**
   * Creates a writer.
   *
   * @param checksums whether each message ends in a checksum, which Millrace's readers verify and
   *     Rerun ignores
   */
  public RrdWriter(OutputStream out, boolean checksums) throws IOException {
    this.out = out;
    this.checksums = checksums;
    this.encoder = newEncoder();
  }

  /**
   * Writes one message, without splitting or joining chunks. If no store info has been written for
   * the message's store yet, this writes a default one first.
   */
  public void write(Message message) throws IOException {
    write(message, null);
  }

  MessageEncoder newEncoder() {
    return new MessageEncoder(true, checksums);
  }

  /** Like {@link #write(Message)}, with the message's bytes if they are encoded already. */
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
   * Leaves out the footer, and frees its memory. Use this if you keep your own index of the chunks.
   * Readers still recognise the finished stream as complete.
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

  /**
   * Like {@link #write(Message)}, but throws an {@link UncheckedIOException}, for use as a {@code
   * Consumer}.
   */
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

  /** The length of the stream so far. The header counts even before it is written. */
  public long bytesWritten() {
    return offset;
  }

  /**
   * Estimates the uncompressed size of the footer so far. The footer has a value for each chunk in
   * every column of that chunk's store, so it grows quickly in a store with many components.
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
