package @package@;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TextHints;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.service.component.annotations.Component;

/** Reads a text format: a signature line, and then a frame number and a value on each line. */
@Component
public final class SeriesConverter implements DataframeConverter {
  static final String SIGNATURE = "#@name@";

  @Override
  public String name() {
    return "@name@";
  }

  @Override
  public List<String> extensions() {
    return List.of("@name@");
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    return UTF_8.decode(head).toString().lines().findFirst().orElse("").equals(SIGNATURE);
  }

  @Override
  public TableReader open(ByteSource bytes, TextHints hints, Consumer<String> notes) {
    return new SeriesReader(bytes);
  }
}
