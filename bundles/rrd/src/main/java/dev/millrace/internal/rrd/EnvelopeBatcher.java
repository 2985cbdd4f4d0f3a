package dev.millrace.internal.rrd;

import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.InputException;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.error.Limits;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.error.MillraceException;
import dev.millrace.rrd.wire.ApplicationIds;
import dev.millrace.rrd.wire.Framing;
import dev.millrace.rrd.wire.MessageDecoder;
import dev.millrace.rrd.wire.ProtoReader;
import dev.millrace.rrd.wire.StreamHeader;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one sender's {@link Envelope}s into batches that any thread can decode. It looks at their
 * outermost fields alone. For one thread at a time.
 */
public final class EnvelopeBatcher {
  /**
   * Decoders that are not in use. Each has large buffers, so many senders should share them. Any
   * thread may use it.
   */
  public static final class Decoders {
    private final Deque<MessageDecoder> idle = new ConcurrentLinkedDeque<>();
  }

  private static final byte[] NOTHING = {};

  private final String sender;
  private final int maxMessageBytes;
  private final ApplicationIds applications = new ApplicationIds();
  private final LongFunction<String> tooLarge;
  private final Decoders decoders;
  private List<Arrival> arrivals = new ArrayList<>();
  private long bytes;
  private long count;
  private long firstNanos;

  /** Where a message lies within its envelope, or else why the envelope is invalid. */
  private static final class Arrival {
    final long number;
    final long size;
    byte[] envelope;
    int kind;
    int at;
    int length;
    @Nullable String fault;

    Arrival(long number, byte[] envelope, long size) {
      this.number = number;
      this.size = size;
      this.envelope = envelope;
    }

    ProtoReader fields() {
      return new ProtoReader(envelope, at, length);
    }
  }

  /** For a sender that is trusted with messages of any size. */
  public EnvelopeBatcher(String sender) {
    this(
        sender,
        Limits.MESSAGE_BYTES,
        size -> "its size unpacked is " + size + " bytes, which is more than 1 GiB",
        new Decoders());
  }

  /**
   * For one of many senders.
   *
   * @param sender what error messages call it
   * @param maxMessageBytes the most that a chunk may have unpacked
   * @param tooLarge explains the refusal of a chunk of a given size
   */
  public EnvelopeBatcher(
      String sender, int maxMessageBytes, LongFunction<String> tooLarge, Decoders decoders) {
    this.sender = sender;
    this.maxMessageBytes = maxMessageBytes;
    this.tooLarge = tooLarge;
    this.decoders = decoders;
  }

  /**
   * Adds a message, and keeps the array. An invalid message is reported later, when its batch is
   * decoded.
   */
  public void add(byte[] envelope) {
    Arrival arrival = arrive(envelope, envelope.length);
    try {
      open(arrival);
      bytes += weigh(arrival);
    } catch (MillraceException e) {
      arrival.fault = e.getMessage();
      arrival.envelope = NOTHING;
    }
  }

  /**
   * Adds a placeholder for a message that was refused, so that the refusal is reported in its turn.
   */
  public void addRefused(long size, String cause) {
    arrive(NOTHING, size).fault = cause;
  }

  private Arrival arrive(byte[] envelope, long size) {
    firstNanos = arrivals.isEmpty() ? System.nanoTime() : firstNanos;
    Arrival arrival = new Arrival(++count, envelope, size);
    arrivals.add(arrival);
    return arrival;
  }

  private static void open(Arrival arrival) {
    ProtoReader outer = new ProtoReader(arrival.envelope, 0, arrival.envelope.length);
    while (outer.next()) {
      for (ProtoReader inner = outer.field() == 1 ? outer.message() : null;
          inner != null && inner.next(); ) {
        if (inner.field() <= Framing.ACTIVATION) {
          arrival.kind = inner.field();
          arrival.at = inner.at();
          arrival.length = inner.length();
        }
      }
    }
    if (arrival.kind == 0) {
      throw new MalformedDataException("it holds no store info, chunk or activation");
    }
  }

  private long weigh(Arrival arrival) {
    long weight = arrival.size;
    if (arrival.kind == Framing.STORE_INFO) {
      applications.declare(MessageDecoder.storeInfo(arrival.fields()).store(), arrival.number);
    } else if (arrival.kind == Framing.CHUNK) {
      for (ProtoReader fields = arrival.fields(); fields.next(); ) {
        if (fields.field() == 3) {
          long unpacked = fields.number();
          if (unpacked < 0 || unpacked > maxMessageBytes) {
            throw new MalformedDataException(tooLarge.apply(unpacked));
          }
          weight = Math.max(weight, unpacked);
        }
      }
    }
    return weight;
  }

  public int messageCount() {
    return arrivals.size();
  }

  /** Estimates the peak memory that the next batch will take. */
  public long bytes() {
    return bytes;
  }

  /** Returns the messages that were added since the last call. There must be at least one. */
  public MessageBatch take() {
    Arrival first = arrivals.get(0);
    StoreId store =
        first.fault != null ? null : applications.storeOf(first.kind, first.fields(), first.number);
    Arrivals batch = new Arrivals(arrivals, bytes, store);
    arrivals = new ArrayList<>();
    bytes = 0;
    return batch;
  }

  private final class Arrivals implements MessageBatch {
    private final List<Arrival> messages;
    private final long weight;
    private final long arrivalNanos = firstNanos;
    private final @Nullable StoreId store;

    Arrivals(List<Arrival> messages, long weight, @Nullable StoreId store) {
      this.messages = messages;
      this.weight = weight;
      this.store = store;
    }

    @Override
    public int messageCount() {
      return messages.size();
    }

    @Override
    public long bytes() {
      return weight;
    }

    @Override
    public @Nullable StoreId store() {
      return store;
    }

    @Override
    public long arrivalNanos() {
      return arrivalNanos;
    }

    @Override
    public void decode(Sink sink) {
      MessageDecoder idle = decoders.idle.pollFirst();
      MessageDecoder decoder =
          idle != null ? idle.reading(applications) : new MessageDecoder(applications);
      for (Arrival arrival : messages) {
        String fault =
            arrival.fault != null
                ? arrival.fault
                : decoder.decodeInto(
                    sink,
                    StreamHeader.UNKNOWN,
                    arrival.kind,
                    arrival.envelope,
                    arrival.at,
                    arrival.length,
                    arrival.number);
        arrival.envelope = NOTHING;
        if (fault != null) {
          decoder.flush(sink);
          sink.refuse(InputException.inMessage(sender, arrival.number, arrival.size, fault));
        }
      }
      decoder.flush(sink);
      decoders.idle.addFirst(decoder);
    }
  }
}
