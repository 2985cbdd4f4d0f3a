package dev.millrace.importer.mcap.format;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.bag.bytes.ByteReader;
import dev.millrace.bag.bytes.Packing;
import dev.millrace.chunk.error.Limits;
import java.io.IOException;
import java.util.zip.CRC32;

/** Unpacks a chunk, and walks the records in memory. */
final class Records {
  /** Receives a record's content, and the record's offset in the array. */
  @FunctionalInterface
  interface Visitor {
    void visit(int op, int offset, ByteReader content);
  }

  private static final int MAX_CHUNK_HEAD = 256;

  private Records() {}

  static long crcOf(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return crc.getValue();
  }

  static byte[] read(ByteSource file, long offset, long length) throws IOException {
    ByteReader.require(
        offset >= 0 && length >= 0 && length <= file.size() - offset,
        "a record lies outside the file");
    return file.readFully(
        offset, Limits.check("the size of a record", length, Limits.MESSAGE_BYTES));
  }

  /**
   * The records in a chunk. If the file ends within it, they are as many as can be saved, and the
   * last may be incomplete.
   */
  static byte[] unpack(ByteSource file, long offset, long length, boolean cutOff)
      throws IOException {
    ByteReader head = new ByteReader(read(file, offset, Math.min(length, MAX_CHUNK_HEAD)));
    ByteReader.require(head.u8() == Op.CHUNK, "the index points at something other than a chunk");
    head.take(3 * Long.BYTES);
    long size = head.i64();
    long crc = head.u32();
    Packing packing = Packing.named(head.text());
    long packed = head.i64();
    if (cutOff) {
      return packing.salvage(read(file, offset + head.position(), length - head.position()));
    }
    ByteReader.require(
        size >= 0 && packed <= length - head.position(), "a chunk's sizes do not fit it");
    byte[] records = packing.unpack(read(file, offset + head.position(), packed), size);
    ByteReader.require(
        crc == 0 || crc == crcOf(records, records.length), "a chunk's checksum is wrong");
    return records;
  }

  /** Unless the end was cut off, an incomplete record is damage. */
  static void walk(byte[] records, boolean cutOff, Visitor visitor) {
    ByteReader content = new ByteReader(records);
    for (ByteReader in = new ByteReader(records); in.remaining() > (cutOff ? Op.HEAD_BYTES : 0); ) {
      int offset = in.position();
      int op = in.u8();
      long length = in.i64();
      if (cutOff && (op == 0 || length < 0 || length > in.remaining())) {
        return;
      }
      content.reset(records, in.take(length), (int) length);
      visitor.visit(op, offset, content);
    }
  }
}
