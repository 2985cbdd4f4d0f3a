package dev.millrace.itests.tentimes;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageSource;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.fixtures.Recordings;
import dev.millrace.rrd.Rrds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.stream.Stream;

/**
 * The count and the sum of the scalars in an input or an answer. All inputs have whole numbers, so
 * the sum is exact in any order.
 */
record Series(long count, double sum) {
  /** The numbers from 0 to count - 1. */
  static Series upTo(long count) {
    return new Series(count, (double) count * (double) (count - 1) / 2);
  }

  Series times(long copies) {
    return new Series(count * copies, sum * (double) copies);
  }

  static Series inRecording(Path file) throws IOException {
    try (ByteSource bytes = ByteSource.of(file)) {
      return in(Rrds.reader(bytes));
    }
  }

  static Series in(MessageSource messages) {
    DoubleSummaryStatistics values = new DoubleSummaryStatistics();
    messages.forEach(
        message -> {
          if (message instanceof Message.AddChunk add) {
            addScalars(add.chunk(), values);
          }
        });
    return new Series(values.getCount(), values.getSum());
  }

  private static void addScalars(Chunk chunk, DoubleSummaryStatistics values) {
    int component = chunk.schema().componentIndex(Recordings.VALUE.name());
    for (int row = 0; component >= 0 && row < chunk.rowCount(); row++) {
      Column cells = chunk.cells(component);
      for (int at = cells.start(row); at < cells.end(row); at++) {
        values.accept(cells.child(0).getDouble(at));
      }
    }
  }

  /** Reads the last column of a CSV file that has a header. */
  static Series inCsv(Path file) throws IOException {
    try (Stream<String> lines = Files.lines(file)) {
      DoubleSummaryStatistics values =
          lines
              .skip(1)
              .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(',') + 1)))
              .summaryStatistics();
      return new Series(values.getCount(), values.getSum());
    }
  }

  /** Reads the CSV of {@code SELECT count(..), sum(..)}. */
  static Series inSqlAnswer(String csv) {
    String[] figures = csv.lines().toList().get(1).split(",", -1);
    return new Series(Long.parseLong(figures[0]), Double.parseDouble(figures[1]));
  }
}
