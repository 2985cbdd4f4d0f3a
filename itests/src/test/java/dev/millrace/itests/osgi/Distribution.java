package dev.millrace.itests.osgi;

import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.composite;
import static org.ops4j.pax.exam.CoreOptions.junitBundles;
import static org.ops4j.pax.exam.CoreOptions.systemPackage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.ops4j.pax.exam.Option;

/** The bundle set of the built distribution, for Pax Exam. */
final class Distribution {
  static final Path HOME = Path.of("../launcher/target/millrace").toAbsolutePath().normalize();

  private Distribution() {}

  /** The bundles that are always started, and some more. */
  static Option bundles(String... more) throws IOException {
    List<Option> options =
        new ArrayList<>(List.of(junitBundles(), systemPackage("dev.millrace.fixtures")));
    List<String> lines = new ArrayList<>(Files.readAllLines(HOME.resolve("conf/bundles.txt")));
    lines.addAll(List.of(more));
    for (String line : lines) {
      if (!line.isBlank() && !line.startsWith("#")) {
        options.add(bundle("reference:" + HOME.resolve("bundles").resolve(line).toUri()));
      }
    }
    return composite(options.toArray(new Option[0]));
  }
}
