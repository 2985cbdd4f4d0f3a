package dev.millrace.itests.tentimes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Starts the product's processes for one job at one size, and notes what each feature costs them. A
 * feature is charged for its commands and for all hubs that are running. Making inputs and checking
 * answers happens in this process, whose time and memory are not counted.
 */
public final class Meter implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();

  /**
   * Leaves out Java's optimising compiler. Its work takes seconds, would be charged to whichever
   * feature happens to be running, and speeds up only the larger size, which would hide growth.
   */
  private static final List<Object> MILLRACE =
      List.of("env", "MILLRACE_JAVA_OPTS=-XX:TieredStopAtLevel=1", Run.MILLRACE);

  /** The use of a feature. */
  interface Work {
    void run() throws Exception;
  }

  private final Path folder;
  private final List<HubProcess> hubs = new ArrayList<>();
  private final Map<String, Cost> costs = new LinkedHashMap<>();

  // Of the commands that the current feature has run.
  private double commandSeconds;
  private long commandPeakBytes;

  /** The folder is for the job's files. The caller deletes it. */
  public Meter(Path folder) {
    this.folder = folder;
  }

  /** By feature, in the order in which they ran. */
  public Map<String, Cost> costs() {
    return costs;
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  /** Work that a hub leaves to the background counts too, since this waits until all are idle. */
  void measure(String feature, Work work) throws Exception {
    for (HubProcess hub : hubs) {
      giveBackGarbage(hub);
      // Linux then sets the process's peak memory back to what it has now.
      Files.writeString(Path.of("/proc/" + hub.process.pid() + "/clear_refs"), "5");
    }
    commandSeconds = 0;
    commandPeakBytes = 0;
    double secondsBefore = hubSeconds();
    long start = System.nanoTime();
    work.run();
    double wallSeconds = (double) (System.nanoTime() - start) / 1e9;
    long peakBytes = commandPeakBytes;
    for (HubProcess hub : hubs) {
      hub.awaitQuiet();
      peakBytes += hub.peakBytes();
    }
    double cpuSeconds = commandSeconds + hubSeconds() - secondsBefore;
    costs.put(feature, new Cost(cpuSeconds, wallSeconds, (double) peakBytes / 1e6));
    System.err.printf("  %s: %.1f s, %d MB%n", feature, cpuSeconds, peakBytes / 1_000_000);
  }

  /**
   * Java keeps the memory that it once had, so a feature would inherit the peak of the last one.
   */
  private static void giveBackGarbage(HubProcess hub) throws Exception {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Run.of(jcmd, "-J-XX:TieredStopAtLevel=1", hub.process.pid(), "GC.run").ok();
    hub.awaitQuiet();
  }

  private double hubSeconds() {
    return hubs.stream().mapToDouble(HubProcess::cpuSeconds).sum();
  }

  /** Measures a feature that is one command, and returns the command's output. */
  String command(String feature, Object... arguments) throws Exception {
    StringBuilder output = new StringBuilder();
    measure(feature, () -> output.append(run(arguments)));
    return output.toString();
  }

  /** Runs a command that must succeed, as a part of the current feature. */
  String run(Object... arguments) throws IOException {
    Path report = file("time.txt");
    Stream<Object> timed =
        Stream.concat(
            Stream.of("/usr/bin/time", "-f", "%U %S %M", "-o", report), MILLRACE.stream());
    String output = Run.of(Stream.concat(timed, Stream.of(arguments)).toArray()).ok();
    String[] figures = Files.readString(report).strip().split(" ", -1);
    commandSeconds += Double.parseDouble(figures[0]) + Double.parseDouble(figures[1]);
    commandPeakBytes = Math.max(commandPeakBytes, 1024 * Long.parseLong(figures[2]));
    return output;
  }

  /** Starts a hub on the data directory of this name. It runs until {@link #stopHubs}. */
  HubProcess serve(String directory, Object... options) throws Exception {
    return serveWithConsole(
        directory, Stream.concat(Stream.of("--no-console"), Stream.of(options)).toArray());
  }

  /** Like {@link #serve}, but the hub also has its console, and so takes longer to start. */
  HubProcess serveWithConsole(String directory, Object... options) throws Exception {
    Stream<Object> limits = Stream.of("--memory-limit", "512MB", "--disk-limit", "4GB");
    HubProcess hub =
        new HubProcess(
            MILLRACE, file(directory), Stream.concat(limits, Stream.of(options)).toArray());
    hubs.add(hub);
    return hub;
  }

  /** The hub that was started last. */
  HubProcess hub() {
    return hubs.get(hubs.size() - 1);
  }

  /** Asks that hub's console, as its page does. */
  JsonNode console(String route) throws Exception {
    HttpResponse<String> response = hub().get("api/" + route);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JSON.readTree(response.body());
  }

  void stopHubs() throws Exception {
    for (HubProcess hub : hubs) {
      assertThat(hub.stop()).as(hub.log()).isZero();
    }
    close();
  }

  @Override
  public void close() throws IOException {
    for (HubProcess hub : hubs) {
      hub.close();
    }
    hubs.clear();
  }
}
