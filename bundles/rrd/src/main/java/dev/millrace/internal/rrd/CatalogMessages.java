package dev.millrace.internal.rrd;

import dev.millrace.api.store.ChunkHandle;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.ChunkSchema;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.error.Limits;
import dev.millrace.internal.ipc.IpcReader;
import dev.millrace.internal.ipc.IpcWriter;
import dev.millrace.rrd.footer.ManifestBuilder;
import dev.millrace.rrd.footer.StoreSchema;
import dev.millrace.rrd.wire.MessageEncoder;
import dev.millrace.rrd.wire.Payload;
import dev.millrace.rrd.wire.ProtoPieces;
import dev.millrace.rrd.wire.ProtoReader;
import dev.millrace.rrd.wire.ProtoWriter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Encodes the messages that Rerun's catalog protocol shares with its file format. The nested
 * classes are not thread-safe.
 */
public final class CatalogMessages {
  private CatalogMessages() {}

  /** Collects the manifest of a recording, with a key for each chunk. */
  public static final class Manifest {
    private final ManifestBuilder builder;

    public Manifest(StoreId store) {
      builder = new ManifestBuilder(store);
    }

    public void add(EntityPath entity, ChunkId id, ChunkHandle chunk, byte[] key) {
      builder.add(entity, id, chunk, key);
    }

    /** The RrdManifest message. */
    public byte[] toBytes() {
      List<byte[]> pieces = builder.build();
      ByteBuffer all = ByteBuffer.allocate(ProtoPieces.size(pieces));
      pieces.forEach(all::put);
      return all.array();
    }
  }

  /** Collects all the columns of some recordings. */
  public static final class Columns {
    private final StoreSchema schema = new StoreSchema();

    public void add(EntityPath entity, ChunkSchema chunk) {
      schema.addListed(entity, chunk);
    }

    /** An Arrow stream of nothing but the schema. */
    public byte[] toStream() {
      return schema.toStream();
    }
  }

  /** Encodes chunks as ArrowMsg. */
  public static final class Chunks {
    private final MessageEncoder encoder;

    public Chunks(boolean compress) {
      encoder = new MessageEncoder(compress, false);
    }

    /** The buffer has an array, and is valid until the next call. */
    public ByteBuffer encode(StoreId store, Chunk chunk) {
      MessageEncoder.Encoded encoded = encoder.encode(new Message.AddChunk(store, chunk));
      return ByteBuffer.wrap(encoded.array(), encoded.at(), encoded.length());
    }
  }

  /**
   * Reads the table in a DataframePart, and refuses one that is larger than {@code maxBytes}
   * uncompressed.
   */
  public static Table readPart(byte[] part, int maxBytes) {
    Payload payload = Payload.readPart(new ProtoReader(part, 0, part.length));
    byte[] stream =
        payload.unpack(
            new byte[Limits.check("the size of the request", payload.streamBytes(), maxBytes)]);
    return new IpcReader(stream, 0, stream.length, true).readTable();
  }

  /** One batch as a DataframePart. */
  public static byte[] toPart(TableSchema schema, List<Column> batch) {
    ProtoWriter part =
        Payload.of(IpcWriter.write(schema.fields(), schema.metadata(), batch)).toPart();
    return Arrays.copyOf(part.array(), part.size());
  }

  public static byte[] toStream(TableSchema schema) {
    return IpcWriter.write(schema.fields(), schema.metadata(), List.of());
  }
}
