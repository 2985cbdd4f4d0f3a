package dev.millrace.itests;

import dev.millrace.itests.tentimes.BagJobs;
import dev.millrace.itests.tentimes.Cost;
import dev.millrace.itests.tentimes.Growth;
import dev.millrace.itests.tentimes.LargeRunJobs;
import dev.millrace.itests.tentimes.ManyRunJobs;
import dev.millrace.itests.tentimes.Meter;
import dev.millrace.itests.tentimes.MigrationJob;
import dev.millrace.itests.tentimes.TableJobs;
import dev.millrace.itests.tentimes.TokenJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs each feature at a usual size and at ten times that, checks its answers, and prints how its
 * processor time and peak memory grow. It exits with 1 if an answer is wrong, or if a cost grows
 * faster than the job, as {@link Growth} defines that.
 *
 * <p>Run it with {@code itests/bench TenTimes [NAME[=SIZE]...]}. A name chooses one of {@link
 * #CASES}, and a size replaces its usual size. Progress goes to standard error. It needs Linux and
 * GNU time.
 */
public final class TenTimes {
  /** The size at which a feature costs only its start-up. */
  private static final int TRIVIAL = 2;

  /** Makes an input of a size, and runs one or more features on it. */
  private interface Job {
    void run(Meter meter, int size) throws Exception;
  }

  private record Case(String name, String grows, int usualSize, Job job) {}

  private static final List<Case> CASES =
      List.of(
          new Case("hub", "Runs", 500, ManyRunJobs::onHub),
          new Case("folder", "Runs", 300, ManyRunJobs::inFolder),
          new Case("migration", "Runs", 300, MigrationJob::run),
          new Case("rows", "Rows", 500_000, LargeRunJobs::manyRows),
          new Case("entities", "Entities", 3000, LargeRunJobs::manyEntities),
          new Case("tokens", "Tokens", 1000, TokenJob::run),
          new Case("messages", "Messages", 200_000, BagJobs::manyMessages),
          new Case("topics", "Topics", 1000, BagJobs::manyTopics),
          new Case("csv", "Rows", 100_000, TableJobs::loggerCsv),
          new Case("wide", "Columns", 1500, TableJobs::wide),
          new Case("parquet", "Files", 300, TableJobs::parquetFolder));

  private TenTimes() {}

  public static void main(String[] arguments) throws Exception {
    List<Case> chosen =
        arguments.length == 0 ? CASES : List.of(arguments).stream().map(TenTimes::parse).toList();
    System.setProperty("patience", "600");
    warmUp();
    List<String> failures = new ArrayList<>();
    List<String> table = new ArrayList<>(List.of(Growth.HEADER));
    for (Case one : chosen) {
      try {
        failures.addAll(compare(one, table));
      } catch (Exception | AssertionError e) {
        e.printStackTrace();
        failures.add("The case '" + one.name + "' failed: " + e.getMessage());
      }
    }
    table.forEach(System.out::println);
    System.out.printf("%n%s%n", Growth.LEGEND);
    failures.forEach(System.err::println);
    System.exit(failures.isEmpty() ? 0 : 1);
  }

  private static Case parse(String argument) {
    for (Case known : CASES) {
      if (argument.equals(known.name)) {
        return known;
      } else if (argument.matches(known.name + "=[1-9][0-9]{1,7}")) {
        int size = Integer.parseInt(argument.substring(known.name.length() + 1));
        return new Case(known.name, known.grows, size, known.job);
      }
    }
    System.err.printf(
        "error: '%s' is not NAME or NAME=SIZE; a size is at least 10, and the names are %s%n",
        argument, CASES.stream().map(Case::name).toList());
    System.exit(2);
    throw new AssertionError();
  }

  /** The first commands after a build make the archives of classes and unpack DuckDB. */
  private static void warmUp() {
    Run.millrace("--version").ok();
    Run.millrace("serve", "--help").ok();
    Run.millrace("sql", "fixtures/bags/ros2.mcap", "SELECT 1").ok();
  }

  /** Adds a row to the table for each feature of the case, and returns what grows too fast. */
  private static List<String> compare(Case one, List<String> table) throws Exception {
    Map<String, Cost> trivial = measure(one, TRIVIAL);
    Map<String, Cost> usual = measure(one, one.usualSize);
    Map<String, Cost> large = measure(one, Growth.FACTOR * one.usualSize);
    List<String> faults = new ArrayList<>();
    for (String feature : usual.keySet()) {
      Growth growth = new Growth(trivial.get(feature), usual.get(feature), large.get(feature));
      table.add(growth.row(feature, one.grows, one.usualSize));
      growth.faults().forEach(fault -> faults.add(feature + " (" + one.name + "): " + fault));
    }
    return faults;
  }

  private static Map<String, Cost> measure(Case one, int size) throws Exception {
    System.err.printf("%s, size %,d%n", one.name, size);
    Path folder = Files.createTempDirectory("millrace-ten-times");
    try (Meter meter = new Meter(folder)) {
      one.job.run(meter, size);
      return meter.costs();
    } finally {
      HubBench.delete(folder.toFile());
    }
  }
}
