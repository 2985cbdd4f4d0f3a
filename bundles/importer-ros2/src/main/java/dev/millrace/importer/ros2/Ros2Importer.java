package dev.millrace.importer.ros2;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.api.importer.Import;
import dev.millrace.api.importer.ImportRequest;
import dev.millrace.api.importer.RecordingImporter;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.bag.BagImport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Imports the bags of ROS 2. It never writes to them. */
@Component
public final class Ros2Importer implements RecordingImporter {
  @Override
  public String name() {
    return "ros2";
  }

  @Override
  public boolean recognises(ByteBuffer head) {
    return ISO_8859_1
        .decode(head.slice(head.position(), Math.min(head.remaining(), 16)))
        .toString()
        .equals("SQLite format 3\0");
  }

  @Override
  public boolean recognisesFolder(Path folder) {
    return BagMetadata.isBag(folder);
  }

  @Override
  public Set<String> options() {
    return BagImport.OPTIONS;
  }

  @Override
  public Import open(ByteSource bytes, ImportRequest request) throws IOException {
    return BagImport.of(bytes.name(), new SqliteBag(bytes), request);
  }

  @Override
  public Import openFolder(Path folder, ImportRequest request) throws IOException {
    return BagImport.of(
        folder.toString(),
        new FolderBag(BagMetadata.of(folder, request.warnings()), request.warnings()),
        request);
  }
}
