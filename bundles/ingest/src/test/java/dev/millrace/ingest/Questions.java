package dev.millrace.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.store.ChunkSource;
import dev.millrace.api.store.Message;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.fixtures.Model;
import dev.millrace.fixtures.RandomLog;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.query.ModelChecks;
import dev.millrace.rrd.Rrds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Asks a recording random questions, and compares its answers with the model's. */
public final class Questions {
  private Questions() {}

  /** Latest-at, range and dataframe queries, an export, and a cut. */
  public static void checkAll(ChunkSource source, Model model, RandomLog log, Random random)
      throws IOException {
    List<String> cells = model.cells();
    assertThat(Recordings.cells(source)).isEqualTo(cells);
    ModelChecks.checkQueries(source, model, log, random);
    List<Message> exported = new ArrayList<>();
    Excerpt.copyAll(List.of(source), ChunkLimits.DEFAULT, exported::add);
    assertThat(Recordings.cells(exported)).isEqualTo(cells);
    ModelChecks.checkCut(
        source, model, log, random, cut -> Rrds.load(Rrds.write(cut)).store(source.id()));
  }
}
