package dev.millrace.rrd;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.rrd.footer.ManifestBuilder;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageEncoder;
import dev.millrace.rrd.wire.ProtoWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes an .rrd stream that Rerun 0.31 and later read, with a full footer. For one thread. It
 * neither buffers nor closes its output.
 */
public final class RrdWriter {
  private final OutputStream out;
  private final boolean checksums;
  private final MessageEncoder encoder;
  private final Map<StoreId, ManifestBuilder> manifests = new LinkedHashMap<>();
  private long offset;
  private long chunkCount;
  private long footerBytes;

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

    write(Framing.header(), Framing.HEADER_BYTES);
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
    if (!manifests.containsKey(message.store())) {
      manifests.put(message.store(), new ManifestBuilder(message.store()));
      if (!(message instanceof Message.SetStoreInfo)) {
        write(Message.SetStoreInfo.of(message.store()));
      }
    }
    MessageEncoder.Encoded encoded = ready != null ? ready : encoder.encode(message);
    long at = frame(encoded.kind(), encoded.array(), encoded.at(), encoded.length());

    if (message instanceof Message.AddChunk add) {
      chunkCount++;
      ManifestBuilder manifest = requireNonNull(manifests.get(add.store()));
      footerBytes -= manifest.bytes();
      manifest.add(add.chunk(), at, encoded.length(), encoded.streamBytes());
      footerBytes += manifest.bytes();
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
    ProtoWriter footer = new ProtoWriter();
    for (ManifestBuilder manifest : manifests.values()) {
      footer.message(1, manifest.build());
    }
    long at = frame(Framing.END, footer.array(), 0, footer.size());
    write(
        Framing.Trailer.of(at, footer.array(), 0, footer.size()).toBytes(), Framing.TRAILER_BYTES);
    out.flush();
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
  private long frame(int kind, byte[] protobuf, int at, int length) throws IOException {
    write(Framing.prefix(kind, length), Framing.PREFIX_BYTES);
    out.write(protobuf, at, length);
    offset += length;
    return offset - length;
  }

  private void write(byte[] bytes, int length) throws IOException {
    out.write(bytes, 0, length);
    offset += length;
  }
}
