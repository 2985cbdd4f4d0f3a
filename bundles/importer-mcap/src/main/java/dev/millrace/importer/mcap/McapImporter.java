package dev.millrace.importer.mcap;

import dev.millrace.api.importer.Import;
import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.bag.BagImport;
import dev.millrace.importer.mcap.format.McapBag;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Imports MCAP files. */
@Component
public final class McapImporter implements RecordingImporter {
  @Override
  public String name() {
    return "mcap";
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    return McapBag.beginsWithMagic(head);
  }

  @Override
  public Set<String> options() {
    return BagImport.OPTIONS;
  }

  @Override
  public Import open(ByteSource bytes, ImportRequest request) throws IOException {
    return BagImport.of(bytes.name(), new McapBag(bytes, request.warnings()), request);
  }
}
