package dev.millrace.sdk;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.Chunks;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.error.Limits;
import dev.millrace.sdk.delivery.Outbox;
import dev.millrace.sdk.delivery.Parcel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Batches each entity's rows into columns, and hands them to the {@link Outbox}, which is called
 * sealing. Rows with the same timelines and components have the same form, and share an {@link
 * OpenRows}.
 *
 * <p>Each entity has a lock, which is held to copy one row or to seal, and never while waiting or
 * encoding.
 */
final class Batcher {
  private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

  /**
   * An entity with more forms than this is sealed early, so that finding a row's form stays quick.
   */
  private static final int MAX_FORMS = 16;

  /** Larger chunks are split, so that even a hub with the smallest memory limit accepts them. */
  private static final long MAX_CHUNK_BYTES = 4 << 20;

  private static final long MAX_ROW_BYTES = Limits.MESSAGE_BYTES / 2;

  private final StoreId store;
  private final Batching batching;
  private final Outbox outbox;
  private final Map<String, Entity> entities = new ConcurrentHashMap<>();
  private final Queue<Entity> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicLong openBytes = new AtomicLong();
  private final Thread timer = new Thread(this::tick, "millrace-sdk-batcher");
  private volatile boolean closed;

  /** The rows of one entity that wait to be sealed. Its own monitor guards it. */
  private static final class Entity {
    final EntityPath path;
    final List<OpenRows> forms = new ArrayList<>(1);
    long rows;
    long bytes;
    int expectedRows;
    boolean listed;
    boolean used = true;
    boolean forgotten;

    Entity(String path) {
      this.path = Checks.entity(path);
    }
  }

  Batcher(StoreId store, Batching batching, Outbox outbox) {
    this.store = store;
    this.batching = batching;
    this.outbox = outbox;
  }

  void start() {
    timer.setDaemon(true);
    timer.start();
  }

  void log(String path, Components row, TimeContext time) {
    long bytes = 16 + 8L * time.timelines.length + row.bytes();
    if (row.specs.length == 0
        || row.lengths != null
        || bytes > MAX_ROW_BYTES
        || 1 + time.timelines.length + row.specs.length > Limits.COLUMNS) {
      throw Components.wrong(
          path,
          row.specs.length == 0
              ? "there is no component to log"
              : row.specs[0].name()
                  + (row.lengths != null
                      ? ": split(...) is for sendColumns"
                      : ": the row is too large for one message"));
    }
    time.stamp();
    if (!outbox.awaitRoom()) {
      outbox.countDropped(1);
      return;
    }
    boolean taken = false;
    while (!taken) {
      Entity entity = entities.get(path);
      taken =
          add(
              entity != null ? entity : entities.computeIfAbsent(path, Entity::new),
              row,
              time,
              bytes);
    }
    if (closed) {
      entities.remove(path);
    }
  }

  /**
   * Returns false if the timer has just removed the entity as idle. The caller then tries again.
   */
  private boolean add(Entity entity, Components row, TimeContext time, long bytes) {
    synchronized (entity) {
      if (entity.forgotten) {
        return false;
      } else if (!entity.listed) {
        entity.listed = true;
        waiting.add(entity);
      }
      // Checked after joining the queue, so that either close() finds this entity or this thread
      // sees the flag.
      if (closed) {
        waiting.remove(entity);
        seal(entity);
        outbox.countDropped(1);
        return true;
      }
      OpenRows form = formOf(entity, row, time.timelines, bytes);
      long before = form.rowCount() == 0 ? 0 : form.heapBytes();
      form.add(time.times, row, bytes);
      long growth = form.heapBytes() - before;
      entity.rows++;
      entity.bytes += bytes;
      boolean crowded = growth > 0 && openBytes.addAndGet(growth) > batching.maxOpenBytes();
      if (crowded
          || entity.rows >= batching.rows()
          || entity.bytes >= Math.min(batching.bytes(), MAX_CHUNK_BYTES)
          || entity.forms.size() > MAX_FORMS
          || batching.tickNanos() == 0) {
        seal(entity);
        entity.expectedRows = crowded ? 0 : entity.expectedRows;
      }
      if (crowded) {
        LockSupport.unpark(timer);
      }
      return true;
    }
  }

  private OpenRows formOf(Entity entity, Components row, Timeline[] timelines, long rowBytes) {
    for (int i = entity.forms.size() - 1; i >= 0; i--) {
      if (entity.forms.get(i).takes(timelines, row)) {
        return entity.forms.get(i);
      }
    }
    OpenRows form =
        new OpenRows(
            timelines,
            row,
            entity.forms.isEmpty()
                ? (int)
                    Math.min(
                        entity.expectedRows,
                        Math.min(batching.bytes(), MAX_CHUNK_BYTES) / rowBytes + 1)
                : 0);
    entity.forms.add(form);
    return form;
  }

  private void seal(Entity entity) {
    if (!entity.forms.isEmpty()) {
      int rows = entity.forms.get(0).rowCount();
      entity.expectedRows = rows + rows / 16;
      entity.used = true;
    }
    for (OpenRows form : entity.forms) {
      openBytes.addAndGet(-form.heapBytes());
      outbox.add(
          new Parcel(
                  () -> cut(form.toChunk(entity.path), batching.maxRowsIfUnsorted()),
                  form.rowCount(),
                  form.heapBytes(),
                  form.isStatic())
              .replacing(form.slot(entity.path)));
    }
    entity.forms.clear();
    entity.rows = 0;
    entity.bytes = 0;
  }

  /** Sends a finished chunk, without batching. */
  void send(Chunk chunk) {
    if (chunk.rowCount() > 0 && outbox.awaitRoom() && !closed) {
      outbox.add(
          new Parcel(
              () -> cut(chunk, Integer.MAX_VALUE),
              chunk.rowCount(),
              chunk.heapBytes(),
              chunk.isStatic()));
    } else if (chunk.rowCount() > 0) {
      outbox.countDropped(chunk.rowCount());
    }
  }

  private List<Message> cut(Chunk chunk, int maxRowsIfUnsorted) {
    List<Message> messages = new ArrayList<>(1);
    int maxRows = chunk.isSortedByTime() ? Integer.MAX_VALUE : maxRowsIfUnsorted;
    for (int from = 0, to = 0; from < chunk.rowCount(); from = to) {
      to =
          Math.max(
              from + 1,
              Chunks.fit(
                  chunk,
                  from,
                  Math.min(maxRows, chunk.rowCount() - from),
                  MAX_CHUNK_BYTES + (MAX_CHUNK_BYTES >> 2)));
      messages.add(
          new Message.AddChunk(
              store, to - from == chunk.rowCount() ? chunk : Chunks.slice(chunk, from, to)));
    }
    return messages;
  }

  /**
   * Synchronized, so that when this returns, no other caller still holds earlier rows that are not
   * in the outbox.
   */
  synchronized void sealAll() {
    Entity entity;
    for (int left = waiting.size(); left > 0 && (entity = waiting.poll()) != null; left--) {
      synchronized (entity) {
        entity.listed = false;
        seal(entity);
      }
    }
  }

  private void tick() {
    long sealed = System.nanoTime();
    long swept = sealed;
    while (!closed) {
      long left =
          batching.tickNanos() == 0
              ? SWEEP_NANOS
              : batching.tickNanos() - (System.nanoTime() - sealed);
      LockSupport.parkNanos(Math.min(left, SWEEP_NANOS));
      long now = System.nanoTime();
      if (now - sealed >= batching.tickNanos() || openBytes.get() > batching.maxOpenBytes() / 2) {
        sealed = now;
        sealAll();
      }
      if (now - swept >= SWEEP_NANOS) {
        swept = now;
        entities.forEach(this::forgetIfIdle);
      }
    }
  }

  private void forgetIfIdle(String path, Entity entity) {
    synchronized (entity) {
      if (!entity.used && entity.forms.isEmpty()) {
        entity.forgotten = true;
        entities.remove(path, entity);
        if (entity.listed) {
          waiting.remove(entity);
        }
      }
      entity.used = false;
    }
  }

  void close() {
    closed = true;
    LockSupport.unpark(timer);
    sealAll();
    entities.clear();
  }
}
