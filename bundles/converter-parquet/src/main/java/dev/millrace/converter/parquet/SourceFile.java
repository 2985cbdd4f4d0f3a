package dev.millrace.converter.parquet;

import dev.millrace.api.ingest.ByteSource;
import java.io.IOException;
import java.io.InputStream;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Some bytes, as the library reads them. */
record SourceFile(ByteSource bytes) implements InputFile {
  @Override
  public long getLength() throws IOException {
    return bytes.size();
  }

  @Override
  public SeekableInputStream newStream() {
    Cursor cursor = new Cursor();
    return new DelegatingSeekableInputStream(cursor) {
      @Override
      public long getPos() {
        return cursor.position;
      }

      @Override
      public void seek(long position) {
        cursor.position = position;
      }
    };
  }

  @Override
  public String toString() {
    return "the file";
  }

  private final class Cursor extends InputStream {
    long position;

    @Override
    public int read() throws IOException {
      return bytes.stream(position++).read();
    }

    @Override
    public int read(byte[] target, int at, int length) throws IOException {
      int count = bytes.stream(position).read(target, at, length);
      position += Math.max(count, 0);
      return count;
    }
  }
}
