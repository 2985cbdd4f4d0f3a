package dev.millrace.itests;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.store.StoreView;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkBuilder;
import dev.millrace.chunk.ComponentSpec;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import dev.millrace.query.DataframeCursor;
import dev.millrace.query.DataframeQuery;
import dev.millrace.query.Queries;
import dev.millrace.rrd.RrdReader;
import dev.millrace.rrd.RrdWriter;
import dev.millrace.store.MemoryStore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes, reads and queries a recording with the libraries alone. */
public final class LibraryExample {
  private LibraryExample() {}

  public static void main(String[] arguments) throws IOException {
    Path file = Path.of(arguments[0]);
    EntityPath arm = EntityPath.parse("/arm");
    ComponentSpec angle = Archetypes.SCALARS.field("scalars");

    ChunkBuilder chunk = Chunk.builder(arm);
    for (int i = 0; i < 3; i++) {
      chunk.add(Row.builder().at(Timeline.sequence("frame"), i * 10L).with(angle, i).build());
    }
    try (OutputStream out = Files.newOutputStream(file)) {
      RrdWriter writer = new RrdWriter(out);
      writer.write(new Message.AddChunk(StoreId.recording("my_robot", "run-1"), chunk.build()));
      writer.finish();
    }

    try (ByteSource bytes = ByteSource.of(file)) {
      StoreView recording =
          MemoryStore.load(new RrdReader(bytes, System.err::println)).recordings().get(0);
      System.out.println(Queries.latestAt(recording, arm, angle.name(), "frame", 25).cell());
      DataframeCursor rows = DataframeQuery.on("frame").run(recording);
      while (rows.next()) {
        System.out.println(rows.time(0) + " " + rows.cell(1));
      }
    }
  }
}
