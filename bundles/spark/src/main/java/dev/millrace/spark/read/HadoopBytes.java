package dev.millrace.spark.read;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.spark.Options;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/**
 * A file on any of Hadoop's file systems. The first read opens the file, and a read after {@link
 * #close} opens it again.
 */
final class HadoopBytes implements ByteSource {
  private final InputFile file;
  private final Configuration hadoop;
  private @Nullable FSDataInputStream in;
  private @Nullable IOException failure;

  /** Null for a file that is closed or on a local disk, where small reads are cheap. */
  private @Nullable ReadAhead remote;

  HadoopBytes(InputFile file, Configuration hadoop) {
    this.file = file;
    this.hadoop = hadoop;
  }

  @Override
  public String name() {
    return file.path();
  }

  @Override
  public long size() {
    return file.bytes();
  }

  @Override
  public synchronized int read(long position, byte[] target, int at, int length)
      throws IOException {
    if (position >= size()) {
      return -1;
    }
    try {
      FSDataInputStream stream = in != null ? in : open();
      if (remote != null) {
        return remote.read(position, target, at, length);
      } else if (stream.getPos() != position) {
        stream.seek(position);
      }
      return stream.read(target, at, (int) Math.min(length, size() - position));
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  /** Opens the file now, so that on a local disk it stays readable if it is deleted. */
  synchronized HadoopBytes opened() throws IOException {
    open();
    return this;
  }

  private FSDataInputStream open() throws IOException {
    Path path = new Path(file.path());
    FileSystem system = Options.fileSystem(path, hadoop);
    FSDataInputStream stream =
        FutureIO.awaitFuture(
            system
                .openFile(path)
                // Without the length, an object store is sent a request just to find it out.
                .opt("fs.option.openfile.length", Long.toString(size()))
                // These three make Hadoop fetch only the range that it is asked for.
                .opt("fs.option.openfile.read.policy", "random")
                .opt("fs.option.openfile.buffer.size", "512")
                .opt("fs.s3a.readahead.range", "0")
                .build());
    in = stream;
    if (!(system instanceof RawLocalFileSystem)) {
      remote =
          new ReadAhead(
              size(),
              (position, target, at, length) -> {
                stream.readFully(position, target, at, length);
                // Returns the connection to its pool, which may be smaller than the number of open
                // files.
                if (stream.hasCapability(StreamCapabilities.UNBUFFER)) {
                  stream.unbuffer();
                }
              });
    }
    return stream;
  }

  /** Whether the file system has refused a read. */
  synchronized boolean hasFailed() {
    return failure != null;
  }

  synchronized boolean isMissing() {
    return failure instanceof FileNotFoundException;
  }

  @Override
  public synchronized void close() {
    org.apache.hadoop.io.IOUtils.closeStream(in);
    in = null;
    remote = null;
  }
}
