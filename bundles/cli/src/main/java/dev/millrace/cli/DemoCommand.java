package dev.millrace.cli;

import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.demo.AirTraffic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Generate a recording of air traffic, ingest it, and show the result of a query.",
    sortOptions = false,
    footer = {"%nExamples:", "  millrace demo", "  millrace demo --save air-traffic.rrd"})
final class DemoCommand implements Subcommand {
  @Option(
      names = "--save",
      paramLabel = "FILE",
      description =
          "Keep the generated recording in this .rrd file, which Rerun's viewer can open"
              + " too. By default it is discarded.")
  @Nullable Path save;

  @Option(
      names = "--aircraft",
      paramLabel = "N",
      description = "The number of aircraft to simulate. Default: ${DEFAULT-VALUE}.")
  int aircraft = 300;

  @Mixin Loader loader = new Loader();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    if (aircraft < 1 || aircraft > AirTraffic.MAX_AIRCRAFT) {
      throw loader.misuse("--aircraft must be from 1 to " + AirTraffic.MAX_AIRCRAFT);
    }
    if (save != null && (OutputPaths.isStandardOutput(save) || Inputs.isSpecial(save))) {
      throw loader.misuse("--save needs a regular file, since the demo reads it back");
    }
    if (!loader.shell) {
      loader.given().refuse(loader.tables.names(), "in the demo, which reads no table");
      loader
          .given()
          .refuse(List.of("--continue-on-error"), "in the demo, whose recording has no damage");
    }
    services.plugins().start("demo");
    return new DemoRun(aircraft, save, loader).run(services, terminal);
  }
}
