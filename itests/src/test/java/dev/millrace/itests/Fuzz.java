package dev.millrace.itests;

import dev.millrace.access.FuzzedAccess;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.cli.FuzzedOptions;
import dev.millrace.console.FuzzedConsole;
import dev.millrace.internal.grpc.net.FuzzedGrpc;
import dev.millrace.internal.inputs.FuzzedPartitions;
import dev.millrace.protocol.catalog.FuzzedCatalog;
import dev.millrace.protocol.flight.FuzzedTickets;
import dev.millrace.sql.FuzzedSql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * The list of fuzz targets, and Jazzer's entry point. A target hands its input to a parser. The
 * parser may return data or throw a {@link MillraceException}. Any other exception is a finding,
 * and so is running out of heap, stack or time. {@code itests/fuzz} runs the targets.
 */
public final class Fuzz {
  /** A parser, and the valid inputs from which the fuzzer starts. */
  public record Target(String name, Parser parser, Callable<List<byte[]>> seeds) {}

  /** A checked exception counts as a finding too. */
  @FunctionalInterface
  public interface Parser {
    void parse(byte[] input) throws Exception;
  }

  public static final List<Target> TARGETS =
      List.of(
          new Target("framing", FuzzedRecordings::framing, FuzzedRecordings::files),
          new Target("footer", FuzzedRecordings::footer, FuzzedRecordings::footers),
          new Target("protobuf", FuzzedRecordings::protobuf, FuzzedRecordings::envelopes),
          new Target("lz4", FuzzedRecordings::lz4, FuzzedRecordings::blocks),
          new Target("arrow", FuzzedRecordings::arrow, FuzzedRecordings::streams),
          new Target("bag", FuzzedBags::container, FuzzedBags::containers),
          new Target("sqlite", FuzzedBags::sqlite, FuzzedBags::databases),
          new Target("yaml", FuzzedBags::folder, FuzzedBags::metadata),
          new Target("message", FuzzedBags::message, FuzzedBags::messages),
          new Target("definition", FuzzedBags::definition, FuzzedBags::definitions),
          new Target("csv", FuzzedTables::csv, FuzzedTables::csvSeeds),
          new Target("jsonl", FuzzedTables::jsonLines, FuzzedTables::jsonLinesSeeds),
          new Target("parquet", FuzzedTables::parquet, () -> FuzzedTables.fixtures(".parquet")),
          new Target("ipc", FuzzedTables::ipc, () -> FuzzedTables.fixtures(".arrow")),
          new Target("partition", FuzzedPartitions::folders, FuzzedPartitions::seeds),
          new Target("manifest", FuzzedJournal::manifest, FuzzedJournal::manifests),
          new Target("index", FuzzedJournal::index, FuzzedJournal::indexes),
          new Target("notes", FuzzedJournal::notes, FuzzedJournal::noteSeeds),
          new Target("backup", FuzzedJournal::backup, FuzzedJournal::backups),
          new Target("grpc", FuzzedGrpc::stream, FuzzedGrpc::seeds),
          new Target("web", FuzzedConsole::frame, FuzzedConsole::frames),
          new Target("flight", FuzzedTables::flight, FuzzedTables::flights),
          new Target("ticket", FuzzedTickets::ticket, FuzzedTickets::seeds),
          new Target("catalog", FuzzedCatalog::request, FuzzedCatalog::requests),
          new Target("key", FuzzedCatalog::key, FuzzedCatalog::keys),
          new Target("admin", FuzzedText::adminRequest, FuzzedText::adminRequests),
          new Target("console", FuzzedConsole::query, FuzzedConsole::seeds),
          new Target("sql", FuzzedSql::words, FuzzedSql::seeds),
          new Target("token", FuzzedAccess::token, FuzzedAccess::tokens),
          new Target("pem", FuzzedAccess::pem, FuzzedAccess::pems),
          new Target("config", FuzzedOptions::config, FuzzedOptions::configs),
          new Target("value", FuzzedOptions::value, FuzzedOptions::values),
          new Target("time", FuzzedText::time, FuzzedText::times),
          new Target("path", FuzzedText::path, FuzzedText::paths),
          new Target("filter", FuzzedText::filter, FuzzedText::paths));

  private static Target chosen;

  private Fuzz() {}

  /** Prints the targets' names. */
  public static void main(String[] arguments) {
    TARGETS.forEach(target -> System.out.println(target.name));
  }

  /**
   * Takes a target's name and the folder of its corpus, and writes the seeds there. One seed is
   * also run, so that the loading of classes does not count against the first input's time.
   */
  public static void fuzzerInitialize(String[] arguments) throws Exception {
    chosen =
        TARGETS.stream().filter(target -> target.name.equals(arguments[0])).findAny().orElseThrow();
    List<byte[]> seeds = chosen.seeds.call();
    List<byte[]> corpus = seeds.stream().flatMap(FuzzedInput::withVariants).toList();
    for (int i = 0; i < corpus.size(); i++) {
      Files.write(Path.of(arguments[1], "seed-" + i), corpus.get(i));
    }
    run(chosen.parser, seeds.get(0));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    run(chosen.parser, input);
  }

  /** Returns false if the parser refused the input with a typed error. */
  public static boolean run(Parser parser, byte[] input) {
    try {
      parser.parse(input);
      return true;
    } catch (MillraceException refused) {
      return false;
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
