package dev.millrace.converter.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.chunk.arrow.ColumnBuilder;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Reads a top-level column of numbers a page at a time. The Parquet library assembles a record for
 * each row, which takes four times as long, so it reads only the other columns.
 */
final class NumberColumn {
  private static final Set<String> ENCODINGS =
      Set.of("PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE");

  private final ColumnDescriptor column;
  private final int width;
  private @Nullable PageReader pages;
  private long[] dictionary = {};
  private int left;
  private ByteBuffer plain = ByteBuffer.allocate(0);
  private @Nullable Runs levels;
  private @Nullable Runs keys;
  private long[] present = {};
  private long[] values = {};

  private NumberColumn(ColumnDescriptor column, int width) {
    this.column = column;
    this.width = width;
  }

  /**
   * Null unless the field is stored as the numbers that its Arrow type has, in the usual encodings.
   */
  static @Nullable NumberColumn of(ParquetMetadata footer, Type field, Converter converter) {
    if (!(converter instanceof Leaf leaf)
        || leaf.plainBytes == 0
        || field.isRepetition(Type.Repetition.REPEATED)) {
      return null;
    }
    MessageType schema = footer.getFileMetaData().getSchema();
    String[] path = {field.getName()};
    int index =
        IntStream.range(0, schema.getFieldIndex(field.getName()))
            .map(i -> leaves(schema.getType(i)))
            .sum();
    // Spark lists BIT_PACKED for the levels that a flat column does not have.
    boolean usual =
        footer.getBlocks().stream()
            .map(
                block ->
                    block.getColumns().get(index).getEncodings().stream()
                        .map(Encoding::name)
                        .collect(Collectors.toSet()))
            .allMatch(
                used ->
                    used.stream()
                        .allMatch(
                            name ->
                                ENCODINGS.contains(name)
                                    || (name.equals("BIT_PACKED")
                                        && (used.contains("RLE")
                                            || field.isRepetition(Type.Repetition.REQUIRED)))));
    return usual ? new NumberColumn(schema.getColumnDescription(path), leaf.plainBytes) : null;
  }

  private static int leaves(Type field) {
    return field.isPrimitive()
        ? 1
        : field.asGroupType().getFields().stream().mapToInt(NumberColumn::leaves).sum();
  }

  void begin(PageReadStore rowGroup) throws IOException {
    pages = rowGroup.getPageReader(column);
    left = 0;
    DictionaryPage page = pages.readDictionaryPage();
    plain = bytes(page == null ? BytesInput.empty() : page.getBytes());
    dictionary =
        new long[page == null ? 0 : Math.min(page.getDictionarySize(), plain.remaining() / width)];
    readPlain(dictionary, dictionary.length);
  }

  private static ByteBuffer bytes(BytesInput input) throws IOException {
    ByteBufferInputStream in = input.toInputStream();
    return in.slice(in.available()).slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  private void turnPage() throws IOException {
    DataPage page = requireNonNull(pages).readPage();
    boolean optional = column.getMaxDefinitionLevel() > 0;
    Encoding encoding;
    if (page instanceof DataPageV1 first) {
      plain = bytes(first.getBytes());
      int size = optional ? plain.getInt() : 0;
      levels = optional ? new Runs(plain.slice(plain.position(), size), 1) : null;
      plain.position(plain.position() + size);
      encoding = first.getValueEncoding();
    } else if (page instanceof DataPageV2 second) {
      plain = bytes(second.getData());
      levels = optional ? new Runs(bytes(second.getDefinitionLevels()), 1) : null;
      encoding = second.getDataEncoding();
    } else {
      throw new MalformedDataException(
          "column '" + column.getPath()[0] + "' has fewer values than there are rows");
    }
    if (!encoding.usesDictionary() && encoding != Encoding.PLAIN) {
      throw new MalformedDataException(
          "column '"
              + column.getPath()[0]
              + "' has a page in "
              + encoding
              + ", which the footer does not list");
    }
    int keyBits = encoding.usesDictionary() && plain.hasRemaining() ? plain.get() : 0;
    keys = encoding.usesDictionary() ? new Runs(plain, keyBits) : null;
    left = page.getValueCount();
  }

  /** Adds some rows of the row group. */
  void read(int rows, ColumnBuilder target) throws IOException {
    if (values.length < rows) {
      values = new long[rows];
      present = new long[rows];
    }
    for (int wanted = rows; wanted > 0; ) {
      while (left <= 0) {
        turnPage();
      }
      int count = Math.min(wanted, left);
      if (levels == null || levels.skipOnes(count)) {
        readValues(count);
        target.addLongs(values, 0, count);
      } else {
        levels.read(present, count);
        readValues((int) Arrays.stream(present, 0, count).sum());
        for (int row = 0, value = 0; row < count; row++) {
          if (present[row] == 0) {
            target.addNull();
          } else {
            target.addLong(values[value++]);
          }
        }
      }
      left -= count;
      wanted -= count;
    }
  }

  private void readValues(int count) {
    long[] target = values;
    if (keys == null) {
      readPlain(target, count);
      return;
    }
    keys.read(target, count);
    long[] known = dictionary;
    for (int i = 0; i < count; i++) {
      target[i] = known[(int) target[i]];
    }
  }

  private void readPlain(long[] target, int count) {
    if (width == Long.BYTES) {
      plain.asLongBuffer().get(target, 0, count);
      plain.position(plain.position() + count * Long.BYTES);
    } else {
      for (int i = 0; i < count; i++) {
        target[i] = plain.getInt();
      }
    }
  }
}
