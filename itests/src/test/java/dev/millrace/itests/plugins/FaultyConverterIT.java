package dev.millrace.itests.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.ingest.ByteSource;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.DataframeConverter;
import dev.millrace.api.table.TableReader;
import dev.millrace.api.table.TableSchema;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.itests.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** A third party's converter may fail in any method, and that is never a defect of Millrace. */
class FaultyConverterIT {
  @TempDir Path folder;
  @TempDir Path plugins;

  /** Fails in the way that the system property "fault" names. */
  public static final class Faulty implements BundleActivator, DataframeConverter, TableReader {
    private final TableReader rows =
        StateTable.builder().integers("a", "b").row(1, 2).build().toTable().reader();

    private static boolean has(String fault) {
      return fault.equals(System.getProperty("fault"));
    }

    private static <T> T unlessFaulty(String method, T result) {
      if (has(method)) {
        throw new InternalError("broken " + method);
      }
      return has("null-" + method) ? null : result;
    }

    @Override
    public void start(BundleContext context) {
      context.registerService(DataframeConverter.class, this, null);
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    public String name() {
      return unlessFaulty("name", "parquet");
    }

    @Override
    public List<String> extensions() {
      return unlessFaulty("extensions", List.of("csv"));
    }

    @Override
    public boolean recognises(ByteBuffer head) {
      return unlessFaulty("recognises", true);
    }

    @Override
    public TableReader open(ByteSource bytes, TextHints hints, Consumer<String> notes) {
      return unlessFaulty("open", this);
    }

    @Override
    public void write(TableReader table, OutputStream out) {
      unlessFaulty("write", true);
    }

    @Override
    public TableSchema schema() {
      return unlessFaulty("schema", rows.schema());
    }

    @Override
    public List<Column> next() {
      List<Column> batch = unlessFaulty("next", rows.next());
      return batch != null && has("narrow") ? batch.subList(0, 1) : batch;
    }

    @Override
    public void close() {
      unlessFaulty("close", true);
    }
  }

  @BeforeEach
  void install() throws IOException {
    Files.writeString(folder.resolve("t.csv"), "x,y\n1,2\n");
    PluginsIT.writeBundle(
        plugins.resolve("faulty.jar"), Faulty.class, Map.of("DynamicImport-Package", "*"));
  }

  private Run run(String fault, String line) {
    return Run.shell(
        "cd \"$1\"; MILLRACE_JAVA_OPTS=-Dfault=$2 \"$0\" " + line + " --plugins \"$3\"",
        folder,
        fault,
        plugins);
  }

  @ParameterizedTest
  @ValueSource(strings = {"name", "extensions", "null-extensions", "recognises"})
  void oneThatFailsBeforeItIsChosenIsPassedOver(String fault) {
    Run run = run(fault, "query t.csv --index x --format csv");
    assertThat(run.ok()).isEqualTo("x,/t:y\n1,2\n");
    assertThat(run.err()).startsWith("warning: t.csv: the converter").hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource({
    "open,t.csv",
    "null-open,t.csv",
    "schema,t.csv",
    "null-schema,t.csv",
    "next,t.csv",
    "narrow,t.csv",
    "close,t.csv",
    "write,out.parquet"
  })
  void oneThatFailsAtItsWorkIsAnErrorAboutTheFile(String fault, String file) {
    assertThat(run(fault, "query t.csv --index a -o out.parquet").failure(1))
        .contains("error: " + file + ": ", "parquet");
    assertThat(folder.toFile().list()).containsExactly("t.csv");
  }

  @Test
  void oneThatHasNoNameIsListedAsFailed() {
    assertThat(run("name", "plugins").ok()).containsPattern("converter +\\S+Faulty +failed");
  }
}
