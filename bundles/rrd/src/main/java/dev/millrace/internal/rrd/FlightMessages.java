package dev.millrace.internal.rrd;

import dev.millrace.api.table.TableSchema;
import dev.millrace.chunk.arrow.Bytes;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.ipc.ArrowIpcWriter;
import dev.millrace.rrd.wire.ProtoReader;
import dev.millrace.rrd.wire.ProtoWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Arrow Flight's protobuf messages, as far as a hub needs them. Reading throws a {@link
 * MalformedDataException}.
 */
public final class FlightMessages {
  private static final int PATH = 1;
  static final int BODY = 1000;

  /**
   * Flight's name for a table: either a path or a command.
   *
   * @param command empty if the name is a path
   */
  public record Descriptor(List<String> path, String command) {}

  /** What a client asks {@code DoAction} to do. */
  public record Action(String type, String body) {}

  private FlightMessages() {}

  public static Action readAction(byte[] message) {
    String type = "";
    String body = "";
    for (ProtoReader fields = new ProtoReader(message, 0, message.length); fields.next(); ) {
      if (fields.field() == 1) {
        type = fields.string();
      } else if (fields.field() == 2) {
        body = fields.string();
      }
    }
    return new Action(type, body);
  }

  /** An ActionType, which is one answer to {@code ListActions}. */
  public static byte[] actionType(String type, String description) {
    return bytes(new ProtoWriter().string(1, type).string(2, description));
  }

  public static Descriptor readDescriptor(byte[] message) {
    return descriptor(new ProtoReader(message, 0, message.length));
  }

  private static Descriptor descriptor(ProtoReader fields) {
    List<String> path = new ArrayList<>();
    String command = "";
    while (fields.next()) {
      if (fields.field() == 2) {
        command = fields.string();
      } else if (fields.field() == 3) {
        path.add(fields.string());
      }
    }
    return new Descriptor(path, command);
  }

  /** The descriptor that the first FlightData of an upload has. */
  public static Descriptor descriptorIn(byte[] data) {
    for (ProtoReader fields = new ProtoReader(data, 0, data.length); fields.next(); ) {
      if (fields.field() == 1) {
        return descriptor(fields.message());
      }
    }
    throw new MalformedDataException("the first message has no descriptor");
  }

  /** The content of a Ticket, a Result, a PutResult or a SchemaResult. */
  public static byte[] unwrap(byte[] message) {
    ProtoReader fields = new ProtoReader(message, 0, message.length);
    return fields.next() && fields.field() == 1 ? fields.copy() : new byte[0];
  }

  public static byte[] wrap(byte[] content) {
    return bytes(new ProtoWriter().bytes(1, content));
  }

  /** A FlightInfo with one endpoint, which is the server itself. Unknown counts are -1. */
  public static byte[] info(
      Descriptor name, TableSchema schema, byte[] ticket, long rows, long bytes) {
    ProtoWriter descriptor =
        name.path.isEmpty()
            ? new ProtoWriter().number(1, 2).string(2, name.command)
            : new ProtoWriter().number(1, PATH);
    name.path.forEach(part -> descriptor.string(3, part));
    return bytes(
        new ProtoWriter()
            .bytes(1, ArrowIpcWriter.schemaMessage(schema))
            .message(2, descriptor)
            .message(3, new ProtoWriter().bytes(1, wrap(ticket)))
            .number(4, rows)
            .number(5, bytes));
  }

  private static byte[] bytes(ProtoWriter message) {
    return Arrays.copyOf(message.array(), message.size());
  }

  /** The Arrow message in a FlightData, framed as in a stream; null if it has none. */
  static byte @Nullable [] arrowIn(byte[] data) {
    byte[] header = {};
    int bodyAt = 0;
    int bodyBytes = 0;
    for (ProtoReader fields = new ProtoReader(data, 0, data.length); fields.next(); ) {
      if (fields.field() == 2) {
        header = fields.copy();
      } else if (fields.field() == BODY) {
        bodyAt = fields.at();
        bodyBytes = fields.length();
      }
    }
    if (header.length == 0) {
      return null;
    }
    int padded = (header.length + 7) & -8;
    byte[] message = new byte[8 + padded + ((bodyBytes + 7) & -8)];
    Bytes.putInt(message, 0, -1);
    Bytes.putInt(message, 4, padded);
    System.arraycopy(header, 0, message, 8, header.length);
    System.arraycopy(data, bodyAt, message, 8 + padded, bodyBytes);
    return message;
  }
}
