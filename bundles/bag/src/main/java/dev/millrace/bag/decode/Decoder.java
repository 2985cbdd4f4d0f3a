package dev.millrace.bag.decode;

import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.arrow.DataType;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.MillraceException;
import java.util.function.Function;

/** Decodes the messages of one type. It is immutable. */
public interface Decoder {
  /** Bytes, as Rerun's components have them. */
  DataType BLOB =
      DataType.list(TypeKind.LIST, new Field("item", DataType.of(TypeKind.UINT8), false));

  /** Keeps each message as its bytes, without decoding it. */
  Decoder BYTES =
      of(
          BLOB,
          column ->
              (data, at, length) -> {
                column.items().addPacked(data, at, length);
                column.endList();
              });

  /**
   * Adds one value to a column for each message. One thread may use it. After a {@link
   * MillraceException} the column may hold half a value, and must be discarded.
   */
  @FunctionalInterface
  interface Reader {
    void read(byte[] data, int at, int length);
  }

  DataType type();

  /** The column must have this decoder's type. */
  Reader into(ColumnBuilder column);

  static Decoder of(DataType type, Function<ColumnBuilder, Reader> readers) {
    return new Decoder() {
      @Override
      public DataType type() {
        return type;
      }

      @Override
      public Reader into(ColumnBuilder column) {
        return readers.apply(column);
      }
    };
  }
}
