package dev.millrace.spark.read;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.spark.Options;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file of any of Hadoop's file systems. It is opened by the first read, and again by the first
 * after {@link #close}.
 */
final class HadoopBytes implements ByteSource {
  private final InputFile file;
  private final Configuration hadoop;
  private @Nullable FSDataInputStream in;
  private @Nullable IOException failure;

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
      in = stream;
      if (stream.getPos() != position) {
        stream.seek(position);
      }
      return stream.read(target, at, (int) Math.min(length, size() - position));
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  /** Opens it now, so that on a local disk it stays readable if it is deleted. */
  synchronized HadoopBytes opened() throws IOException {
    in = open();
    return this;
  }

  /** Told of no policy, an object store would fetch the rest of the file after every seek. */
  private FSDataInputStream open() throws IOException {
    Path path = new Path(file.path());
    return org.apache.hadoop.util.functional.FutureIO.awaitFuture(
        Options.fileSystem(path, hadoop)
            .openFile(path)
            .opt("fs.option.openfile.read.policy", "random")
            .opt("fs.option.openfile.buffer.size", "512")
            .build());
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
  }
}
