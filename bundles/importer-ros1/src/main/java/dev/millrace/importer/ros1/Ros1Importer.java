package dev.millrace.importer.ros1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.api.importer.Import;
import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.bag.BagImport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Imports the bags of ROS 1. */
@Component
public final class Ros1Importer implements RecordingImporter {
  @Override
  public String name() {
    return "ros1";
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    return ISO_8859_1
        .decode(head.slice(head.position(), Math.min(head.remaining(), 12)))
        .toString()
        .matches("#ROS(BAG|RECORD) V.*");
  }

  @Override
  public Set<String> options() {
    return BagImport.OPTIONS;
  }

  @Override
  public Import open(ByteSource bytes, ImportRequest request) throws IOException {
    return BagImport.of(bytes.name(), new Ros1Bag(bytes, request.warnings()), request);
  }
}
