package dev.millrace.rrd.wire;

import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.RowId;
import dev.millrace.chunk.error.MalformedDataException;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the application of a message that does not name one. Before Rerun 0.25, only a store's info
 * named it. Messages are decoded in any order, so this remembers the offset of each store info in
 * the input.
 */
public final class ApplicationIds {
  private final Map<String, NavigableMap<Long, String>> byStore = new HashMap<>();
  private @Nullable RowId start;

  /**
   * Records the store info that the scanner has just found. A damaged one is ignored here, and
   * reported when it is decoded.
   */
  public void declare(FrameScanner frame) {
    StoreId store = storeOf(frame);
    if (store != null) {
      declare(store, frame.offset());
    }
  }

  /** The store of the message that a scanner stands on; null if the message is damaged. */
  public @Nullable StoreId storeOf(FrameScanner frame) {
    return storeOf(
        frame.kind(),
        new ProtoReader(frame.block().bytes, frame.at(), frame.length()),
        frame.offset());
  }

  /** The store of a message; null if the message is damaged. */
  public @Nullable StoreId storeOf(int kind, ProtoReader fields, long offset) {

    try {
      if (kind == Framing.STORE_INFO) {
        return MessageDecoder.storeInfo(fields).store();
      }
      return fields.next() && fields.field() == 1
          ? MessageDecoder.storeId(fields.message(), this, offset)
          : null;
    } catch (MalformedDataException damaged) {
      return null;
    }
  }

  public synchronized void declare(StoreId store, long offset) {
    String key = store.kind() + store.recordingId();
    NavigableMap<Long, String> history = byStore.get(key);
    if (history == null) {
      history = new TreeMap<>();
      byStore.put(key, history);
    }
    Map.Entry<Long, String> before = history.floorEntry(offset);
    if (before == null || !before.getValue().equals(store.applicationId())) {
      history.put(offset, store.applicationId());
    }
  }

  /**
   * The first id for the rows of a message that has none. Ids rise with the place in the input,
   * whichever message is decoded first.
   */
  synchronized RowId rowIdAt(long offset) {
    start = start != null ? start : RowId.next();
    return new RowId(start.nanos() + offset, start.counter());
  }

  synchronized String find(StoreId.Kind kind, String recordingId, long offset) {
    NavigableMap<Long, String> history = byStore.get(kind + recordingId);
    Map.Entry<Long, String> last = history == null ? null : history.floorEntry(offset);
    if (last == null) {
      throw new MalformedDataException(
          "no store info before it names the application of " + kind + " '" + recordingId + "'");
    }
    return last.getValue();
  }
}
