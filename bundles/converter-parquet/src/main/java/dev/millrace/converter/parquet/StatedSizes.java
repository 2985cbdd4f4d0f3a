package dev.millrace.converter.parquet;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.chunk.error.MalformedDataException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.SeekableInputStream;

/**
 * Guards against the sizes that a damaged file states. The Parquet library allocates whatever a
 * size asks for, before it finds out that the bytes are not there.
 */
final class StatedSizes {
  private StatedSizes() {}

  /** Checks that each row group has all the columns, and that these fit in the file. */
  static void check(ParquetMetadata footer, long fileBytes) {
    int columns = footer.getFileMetaData().getSchema().getColumns().size();
    for (BlockMetaData group : footer.getBlocks()) {
      boolean sound = group.getRowCount() >= 0 && group.getColumns().size() == columns;
      long room = fileBytes;
      for (ColumnChunkMetaData column : group.getColumns()) {
        sound &= column.getTotalSize() >= 0 && column.getTotalSize() <= room;
        room -= column.getTotalSize();
      }
      if (!sound) {
        throw new MalformedDataException("its footer lists a row group that the file cannot hold");
      }
    }
  }

  /** Checks the header of each page of a row group, just before the library reads the group. */
  static void checkPages(BlockMetaData group, ByteSource file) throws IOException {
    long fileBytes = file.size();
    for (ColumnChunkMetaData column : group.getColumns()) {
      long position = column.getStartingPos();
      for (long values = 0; values < column.getValueCount(); ) {
        require(position >= 0 && position < fileBytes);
        SeekableInputStream in = new SourceFile(file).newStream();
        in.seek(position);
        Buffered buffered = new Buffered(in);
        PageHeader page = Util.readPageHeader(buffered);
        position = in.getPos() - buffered.unread() + page.getCompressed_page_size();
        require(page.getCompressed_page_size() >= 0 && position <= fileBytes);
        if (page.isSetDictionary_page_header()) {
          require(
              page.getDictionary_page_header().getNum_values()
                  <= 8L * page.getUncompressed_page_size());
        }
        int count =
            page.isSetData_page_header_v2()
                ? page.getData_page_header_v2().getNum_values()
                : page.isSetData_page_header() ? page.getData_page_header().getNum_values() : 0;
        require(count >= 0);
        values += count;
      }
    }
  }

  private static void require(boolean sound) {
    if (!sound) {
      throw new MalformedDataException("a page's header states a size that the file cannot hold");
    }
  }

  /** Thrift reads a header byte by byte. */
  private static final class Buffered extends BufferedInputStream {
    Buffered(InputStream in) {
      super(in, 256);
    }

    int unread() {
      return count - pos;
    }
  }

  /**
   * Whether an {@link OutOfMemoryError} came from one absurd request, since much of the heap is
   * still free. The counts inside a page cannot be checked without decoding the page twice, so this
   * is how a damaged one shows.
   */
  static boolean heapHasRoom() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory() < runtime.maxMemory() / 4 * 3;
  }
}
