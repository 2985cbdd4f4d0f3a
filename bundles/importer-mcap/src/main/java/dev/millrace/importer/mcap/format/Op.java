package dev.millrace.importer.mcap.format;

/** The codes of MCAP's records. Each record is its code, a 64-bit length and its content. */
final class Op {
  static final int HEAD_BYTES = 9;

  static final int FOOTER = 2;
  static final int SCHEMA = 3;
  static final int CHANNEL = 4;
  static final int MESSAGE = 5;
  static final int CHUNK = 6;
  static final int CHUNK_INDEX = 8;
  static final int STATISTICS = 11;
  static final int METADATA = 12;
  static final int METADATA_INDEX = 13;
  static final int DATA_END = 15;

  private Op() {}
}
