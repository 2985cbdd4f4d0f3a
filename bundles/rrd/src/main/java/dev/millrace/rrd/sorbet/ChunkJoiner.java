package dev.millrace.rrd.sorbet;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Chunk;
import dev.millrace.chunk.ChunkId;
import dev.millrace.chunk.EntityPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Joins the small messages of a batch into larger chunks, without decoding each. If a message
 * matches a known {@link Twin}, only its values are copied. An entity's consecutive matches become
 * one chunk, and each entity's rows keep their order. For one thread at a time.
 */
public final class ChunkJoiner {
  /** In a larger message the values outweigh all that joining would save. */
  private static final int MAX_STREAM_BYTES = 16 << 10;

  /** Bounds the messages that make one chunk, whatever their batch has. */
  private static final int MAX_JOINED_BYTES = 1 << 20;

  private static final int MAX_TWINS_IN_SLOT = 32;
  private static final int MAX_KEPT_BYTES = 1 << 20;

  /**
   * Making a twin from a message costs about as much as decoding it. Each new twin spends this much
   * credit, and matches earn credit back faster than misses, so input that never repeats wastes
   * little time.
   */
  private static final int PRICE = 16;

  private static final int MAX_CREDIT = 512 * PRICE;

  private record Joined(Message.AddChunk chunk, int messages) {}

  /** The values of one entity's latest twins. */
  private static final class Group {
    final Twin twin;
    final ChunkId id;
    byte[] values;
    int count;

    Group(Twin twin, ChunkId id) {
      this.twin = twin;
      this.id = id;
      this.values = new byte[twin.stencil.valueBytes()];
    }

    void add(byte[] stream) {
      int at = count++ * twin.stencil.valueBytes();
      values = at < values.length ? values : Arrays.copyOf(values, 4 * at);
      twin.stencil.copyValues(stream, twin.places.bodyAt(), values, at);
    }
  }

  private final ChunkDecoder decoder;
  private final @Nullable Twin[] byLength = new Twin[MAX_STREAM_BYTES / 8 + 1];
  private final Map<EntityPath, Group> open = new LinkedHashMap<>();
  private final List<Joined> closed = new ArrayList<>();
  private @Nullable StoreId store;
  private int keptBytes;
  private int credit = MAX_CREDIT;

  public ChunkJoiner(ChunkDecoder decoder) {
    this.decoder = decoder;
  }

  /**
   * Takes the Arrow stream at the start of an array if it is a twin, and otherwise leaves it to the
   * decoder.
   */
  public boolean offer(StoreId target, byte[] stream, int length) {
    if (!target.equals(store)) {
      closeAll();
      store = target;
    }
    Twin twin = length > MAX_STREAM_BYTES ? null : byLength[length / 8];
    while (twin != null && !(twin.length == length && twin.matches(stream))) {
      twin = twin.next;
    }
    ChunkId id =
        twin == null ? null : ChunkIdText.parse(stream, twin.places.idAt(), twin.places.idBytes());
    credit = Math.min(MAX_CREDIT, credit + (id == null ? 1 : 4));
    if (twin == null || id == null) {
      return false;
    }
    EntityPath entity =
        decoder.entity(
            stream, twin.places.entityAt(), twin.places.entityBytes(), twin.places.version());
    Group group = open.get(entity);
    if (group == null
        || !group.twin.equals(twin)
        || group.count * twin.length >= MAX_JOINED_BYTES) {
      close(entity, group);
      group = new Group(twin, id);
      open.put(entity, group);
    }
    group.add(stream);
    return true;
  }

  /**
   * Takes note of a chunk that was decoded in full after {@link #offer} declined it, and may make a
   * twin of it.
   */
  public void passed(Chunk chunk, byte[] stream, int length) {
    close(chunk.entity(), open.remove(chunk.entity()));
    Twin.Places places = decoder.lastPlaces;
    if (places == null || chunk.isStatic() || length > MAX_STREAM_BYTES || credit < PRICE) {
      return;
    }
    credit -= PRICE;
    Twin twin = Twin.of(stream, length, places, chunk);
    if (twin != null) {
      keptBytes += length;
      if (keptBytes > MAX_KEPT_BYTES) {
        Arrays.fill(byLength, null);
        keptBytes = length;
      }
      twin.next = byLength[length / 8];
      byLength[length / 8] = twin;
      Twin last = twin;
      for (int i = 1; i < MAX_TWINS_IN_SLOT && last.next != null; i++) {
        last = last.next;
      }
      last.next = null;
    }
  }

  private void close(EntityPath entity, @Nullable Group group) {
    if (group != null) {
      Chunk chunk =
          Chunk.of(
              group.count == 1 ? group.id : ChunkId.next(),
              entity,
              group.twin.schema,
              group.twin.stencil.cast(group.values, group.count));
      closed.add(new Joined(new Message.AddChunk(requireNonNull(store), chunk), group.count));
    }
  }

  /** Ends all groups. Call this before a message that must not overtake their rows. */
  public void closeAll() {
    if (!open.isEmpty()) {
      open.forEach(this::close);
      open.clear();
    }
  }

  /** Hands on the groups that have ended. */
  public void drainTo(MessageBatch.Sink sink) {
    for (int i = 0; i < closed.size(); i++) {
      sink.acceptJoined(closed.get(i).chunk, closed.get(i).messages);
    }
    closed.clear();
  }
}
