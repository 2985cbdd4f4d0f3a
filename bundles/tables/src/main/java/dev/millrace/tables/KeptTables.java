package dev.millrace.tables;

import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableReader;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.error.LimitExceededException;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.internal.hub.TableStore;
import dev.millrace.internal.log.Log;
import dev.millrace.ipc.ArrowIpcWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tables in memory. While a table arrives, both it and the table that it will replace count against
 * the limit.
 */
final class KeptTables implements TableStore {
  private static final int MAX_NAME_CHARS = 1000;

  /** About the heap of one column of one batch, without its values. */
  private static final int COLUMN_BYTES = 200;

  private final @Nullable TableFiles files;
  private final long maxBytes;
  private final LongConsumer memory;
  private final AtomicLong used = new AtomicLong();

  /** Replaced whole, under this object's lock, so that readers never wait for the disk. */
  private volatile List<Entry> tables = List.of();

  KeptTables(@Nullable TableFiles files, long maxBytes, LongConsumer memory, Log log) {
    this.files = files;
    this.maxBytes = maxBytes;
    this.memory = memory;
    if (files != null) {
      files.forEach((name, rows, time) -> replace(name, gather(name, rows, time)), log);
    }
  }

  private void count(long bytes) {
    synchronized (used) {
      if (bytes > 0 && used.get() + bytes > maxBytes) {
        throw new LimitExceededException("the size of all tables", used.get() + bytes, maxBytes);
      }
      memory.accept(used.addAndGet(bytes));
    }
  }

  private Entry gather(String name, TableReader rows, long time) {
    List<List<Column>> batches = new ArrayList<>();
    Set<Column> dictionaries = new HashSet<>();
    long counted = 0;
    boolean whole = false;
    try {
      long bytes =
          2L * name.length()
              + COLUMN_BYTES
              + 2L * ArrowIpcWriter.schemaMessage(rows.schema()).length;
      count(bytes);
      counted = bytes;
      for (List<Column> batch = rows.next(); batch != null; batch = rows.next()) {
        bytes = heapBytes(batch, dictionaries);
        count(bytes);
        counted += bytes;
        batches.add(batch);
      }
      whole = true;
      return new Entry(name, new Table(rows.schema(), batches), counted, time);
    } finally {
      count(whole ? 0 : -counted);
    }
  }

  /** A dictionary that batches share counts once. */
  private static long heapBytes(List<Column> batch, Set<Column> dictionaries) {
    long bytes = COLUMN_BYTES;
    for (int i = 0; i < batch.size(); i++) {
      bytes += i == 0 ? batch.get(0).heapBytes() : batch.get(i).heapBytesBeside(batch.get(0));
      if (batch.get(i).type().kind() == TypeKind.DICTIONARY
          && !dictionaries.add(batch.get(i).child(0))) {
        bytes -= batch.get(i).child(0).heapBytesBeside(batch.get(0));
      }
    }
    return bytes;
  }

  @Override
  public Entry put(String name, TableReader rows) {
    return put(name, rows, before -> Math.max(System.currentTimeMillis(), before + 1));
  }

  @Override
  public Entry putCopy(String name, TableReader rows, long time) {
    return put(name, rows, before -> time);
  }

  private long timeOf(String name) {
    return tables.stream()
        .filter(kept -> kept.name().equals(name))
        .mapToLong(Entry::time)
        .max()
        .orElse(-1);
  }

  /** The function computes the new table's time from the time of the table that it replaces. */
  private Entry put(String name, TableReader rows, LongUnaryOperator time) {
    if (name.isEmpty() || name.length() > MAX_NAME_CHARS) {
      throw new MalformedDataException("a table's name has 1 to " + MAX_NAME_CHARS + " characters");
    }
    Entry gathered = gather(name, rows, 0);
    synchronized (this) {
      Entry entry =
          new Entry(name, gathered.table(), gathered.bytes(), time.applyAsLong(timeOf(name)));
      boolean kept = false;
      try {
        if (entry.time() > timeOf(name)) {
          if (files != null) {
            files.write(entry);
          }
          kept = true;
          replace(name, entry);
        }
      } finally {
        count(kept ? 0 : -entry.bytes());
      }
      return entry;
    }
  }

  private synchronized boolean replace(String name, @Nullable Entry entry) {
    Optional<Entry> old = tables.stream().filter(kept -> kept.name().equals(name)).findAny();
    tables =
        Stream.concat(
                tables.stream().filter(kept -> !kept.name().equals(name)), Stream.ofNullable(entry))
            .toList();
    old.ifPresent(gone -> count(-gone.bytes()));
    return old.isPresent();
  }

  @Override
  public List<Entry> tables() {
    return tables;
  }

  @Override
  public synchronized boolean drop(String name) {
    boolean onDisk = files != null && files.delete(name);
    return replace(name, null) || onDisk;
  }

  @Override
  public long bytes() {
    return used.get();
  }
}
