package dev.millrace.spark.read;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.journal.directory.Folder;
import dev.millrace.spark.Options;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A hub's data directory on any of Hadoop's file systems. */
record HadoopFolder(String name, Configuration hadoop) implements Folder {
  @Override
  public String nameOf(String file) {
    return new Path(name, file).toString();
  }

  @Override
  public ByteSource open(String file) throws IOException {
    Path path = new Path(name, file);
    try {
      long size = Options.fileSystem(path, hadoop).getFileStatus(path).getLen();
      return new HadoopBytes(new InputFile(path.toString(), size, false), hadoop).opened();
    } catch (FileNotFoundException e) {
      throw new NoSuchFileException(path.toString());
    }
  }
}
