package dev.millrace.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.internal.hub.TableStore;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeptTablesTest {
  @TempDir Path folder;
  private final AtomicLong reserved = new AtomicLong();

  private KeptTables open() {
    return new KeptTables(
        new TableFiles(folder),
        20_000,
        reserved::set,
        warning -> {
          throw new AssertionError(warning);
        });
  }

  private static TableReader numbers(int count) {
    StateTable.Builder table = StateTable.builder().integers("n");
    LongStream.range(0, count).forEach(table::row);
    return table.build().toTable().reader();
  }

  @Test
  void tablesOutlastARestartUnderAnyName() {
    KeptTables tables = open();
    tables.put("../a b", numbers(3));
    tables.put("gone", numbers(3));
    tables.drop("gone");
    assertThat(open().tables()).extracting(TableStore.Entry::name).containsExactly("../a b");
  }

  @Test
  void aTableThatIsTooLargeLeavesTheOldOne() {
    KeptTables tables = open();
    TableStore.Entry kept = tables.put("t", numbers(3));
    assertThatThrownBy(() -> tables.put("t", numbers(10_000)))
        .isInstanceOf(LimitExceededException.class);
    assertThat(tables.tables()).containsExactly(kept);
    assertThat(reserved).hasValue(kept.bytes());
  }
}
