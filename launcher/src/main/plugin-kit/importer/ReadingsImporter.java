package @package@;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.importer.Import;
import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.ingest.ByteSource;
import java.nio.ByteBuffer;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Imports a text format: a signature line, and then a frame, an entity and a value on each line. */
@Component
public final class ReadingsImporter implements RecordingImporter {
  @Override
  public String name() {
    return "@name@";
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    return UTF_8.decode(head).toString().lines().findFirst().orElse("").equals("#@name@");
  }

  /** The option "gain" multiplies the values. */
  @Override
  public Set<String> options() {
    return Set.of("gain");
  }

  @Override
  public Import open(ByteSource bytes, ImportRequest request) {
    return new Readings(bytes, request);
  }
}
