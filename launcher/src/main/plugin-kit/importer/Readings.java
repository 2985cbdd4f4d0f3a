package @package@;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.importer.Import;
import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Row;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.archetype.Archetypes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * One file as it is being read. This makes a chunk of each line, on the thread that reads. To be
 * fast, put many rows in a chunk, and do the parsing in a {@link MessageBatch} of your own.
 */
final class Readings implements Import {
  private final String name;
  private final StoreId store;
  private final BufferedReader lines;
  private final double gain;
  private long lineNumber;

  Readings(ByteSource bytes, ImportRequest request) {
    name = bytes.name();
    store = request.store();
    lines = new BufferedReader(new InputStreamReader(bytes.stream(0), UTF_8));
    try {
      gain = Double.parseDouble(Objects.requireNonNullElse(request.value("gain"), "1"));
    } catch (NumberFormatException e) {
      throw new InputException(name, "the option gain must be a number");
    }
  }

  @Override
  public MessageBatch next(int maxMessages) {
    List<Message> messages = new ArrayList<>();
    try {
      for (String line; messages.size() < maxMessages && (line = lines.readLine()) != null; ) {
        if (++lineNumber == 1) {
          messages.add(Message.SetStoreInfo.of(store));
        } else if (!line.isBlank()) {
          messages.add(new Message.AddChunk(store, parse(line)));
        }
      }
    } catch (IOException e) {
      throw new InputException(name, InputException.describe(e));
    }
    return messages.isEmpty() ? null : MessageBatch.of(messages);
  }

  private Chunk parse(String line) {
    String[] words = line.strip().split("\\s+");
    try {
      // An id that follows from the file alone makes a second import change nothing.
      Row row =
          Row.builder()
              .id(new RowId(lineNumber, Integer.toUnsignedLong(line.hashCode())))
              .at(Timeline.sequence("frame"), Long.parseLong(words[0]))
              .with(Archetypes.SCALARS.field("scalars"), gain * Double.parseDouble(words[2]))
              .build();
      return Chunk.builder(EntityPath.parse(words[1])).add(row).build();
    } catch (NumberFormatException | ArrayIndexOutOfBoundsException e) {
      throw new InputException(name, "line " + lineNumber + " is not a frame, an entity and a value");
    }
  }
}
