package dev.millrace.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.internal.hub.HubException;
import io.grpc.KnownLength;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The hub's gRPC methods and their metadata. Messages pass as bytes, which nothing here parses. */
public final class Methods {
  private static final String PROXY = "rerun.sdk_comms.v1alpha1.MessageProxyService";
  private static final String FLIGHT = "arrow.flight.protocol.FlightService";
  private static final String HUB = "millrace.hub.v1.Hub";

  public static final MethodDescriptor<InputStream, InputStream> WRITE =
      method(PROXY, "WriteMessages", MethodType.CLIENT_STREAMING);
  public static final MethodDescriptor<InputStream, InputStream> READ =
      method(PROXY, "ReadMessages", MethodType.SERVER_STREAMING);

  public static final MethodDescriptor<InputStream, InputStream> WRITE_TABLE =
      method(PROXY, "WriteTable", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> READ_TABLES =
      method(PROXY, "ReadTables", MethodType.SERVER_STREAMING);
  public static final MethodDescriptor<InputStream, InputStream> PUT =
      method(FLIGHT, "DoPut", MethodType.BIDI_STREAMING);
  public static final MethodDescriptor<InputStream, InputStream> GET =
      method(FLIGHT, "DoGet", MethodType.SERVER_STREAMING);
  public static final MethodDescriptor<InputStream, InputStream> LIST_FLIGHTS =
      method(FLIGHT, "ListFlights", MethodType.SERVER_STREAMING);
  public static final MethodDescriptor<InputStream, InputStream> FLIGHT_INFO =
      method(FLIGHT, "GetFlightInfo", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> FLIGHT_SCHEMA =
      method(FLIGHT, "GetSchema", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> HANDSHAKE =
      method(FLIGHT, "Handshake", MethodType.BIDI_STREAMING);
  public static final MethodDescriptor<InputStream, InputStream> LIST_ACTIONS =
      method(FLIGHT, "ListActions", MethodType.SERVER_STREAMING);
  public static final MethodDescriptor<InputStream, InputStream> DO_ACTION =
      method(FLIGHT, "DoAction", MethodType.SERVER_STREAMING);

  /** Takes a selection as JSON, and streams messages as {@link #READ} does. */
  public static final MethodDescriptor<InputStream, InputStream> EXPORT =
      method(HUB, "Export", MethodType.SERVER_STREAMING);

  /**
   * The hub lists its files, the client names those that it wants, and the hub sends their bytes.
   */
  public static final MethodDescriptor<InputStream, InputStream> BACKUP =
      method(HUB, "Backup", MethodType.BIDI_STREAMING);

  // These take and give JSON.
  public static final MethodDescriptor<InputStream, InputStream> STATUS =
      method(HUB, "GetStatus", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> STORES =
      method(HUB, "ListStores", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> PLUGINS =
      method(HUB, "ListPlugins", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> SET_STRATEGY =
      method(HUB, "SetStrategy", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> START_SUBSCRIBER =
      method(HUB, "StartSubscriber", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> STOP_SUBSCRIBER =
      method(HUB, "StopSubscriber", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> DROP =
      method(HUB, "Drop", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> DROP_ALL =
      method(HUB, "DropAll", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> DROP_ENTITIES =
      method(HUB, "DropEntities", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> DROP_TABLE =
      method(HUB, "DropTable", MethodType.UNARY);

  /** The request of each method that changes the hub, and the answer to {@link #DROP}. */
  public record Named(String name) {
    public Named {
      requireNonNull(name, "name");
    }
  }

  public static final MethodDescriptor<InputStream, InputStream> ENTITIES =
      method(HUB, "ListEntities", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> TABLES =
      method(HUB, "ListTables", MethodType.UNARY);
  public static final MethodDescriptor<InputStream, InputStream> TAG =
      method(HUB, "Tag", MethodType.UNARY);

  /** The request of {@link #TAG}. */
  public record Tagging(List<String> recordings, List<String> properties) {
    public Tagging {
      recordings = List.copyOf(recordings);
      properties = List.copyOf(properties);
    }
  }

  /** The request of {@link #DROP_ALL}. */
  public record Dropping(List<String> recordings) {
    public Dropping {
      recordings = List.copyOf(recordings);
    }
  }

  /** The request of {@link #DROP_ENTITIES}. */
  public record Contents(List<String> recordings, List<String> contents) {
    public Contents {
      recordings = List.copyOf(recordings);
      contents = List.copyOf(contents);
    }
  }

  /** The reply to {@link #DROP_ENTITIES}. */
  public record EntityCounts(Map<String, Integer> byRecording) {}

  private static final String BEARER = "Bearer ";
  public static final Metadata.Key<String> AUTHORIZATION = key("authorization");

  /**
   * The header of a forwarded table that says when it was first stored, in milliseconds since 1970.
   */
  public static final Metadata.Key<String> TABLE_TIME =
      Metadata.Key.of("millrace-table-time", Metadata.ASCII_STRING_MARSHALLER);

  /** A writer that sends this header gets the id of the hub's data directory as a trailer. */
  public static final Metadata.Key<String> HUB_ID =
      Metadata.Key.of("millrace-hub-id", Metadata.ASCII_STRING_MARSHALLER);

  public static final Metadata.Key<String> ACCEPTED = key("millrace-accepted");
  public static final Metadata.Key<String> REFUSED = key("millrace-refused");
  public static final Metadata.Key<String> DURABLE = key("millrace-durable");

  /**
   * A trailer with a sentence in UTF-8, about a refused message or about what an export lacks. A
   * reply may have several.
   */
  public static final Metadata.Key<byte[]> NOTE =
      Metadata.Key.of("millrace-note-bin", Metadata.BINARY_BYTE_MARSHALLER);

  /** Clients accept 8 kB of trailers, and percent-encoding can make text three times as long. */
  private static final int MAX_TEXT_BYTES = 2000;

  private Methods() {}

  private static Metadata.Key<String> key(String name) {
    return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
  }

  public static MethodDescriptor<InputStream, InputStream> method(
      String service, String name, MethodType type) {
    MethodDescriptor.Marshaller<InputStream> asItIs =
        new MethodDescriptor.Marshaller<>() {
          @Override
          public InputStream stream(InputStream value) {
            return value;
          }

          @Override
          public InputStream parse(InputStream stream) {
            return stream;
          }
        };
    return MethodDescriptor.newBuilder(asItIs, asItIs)
        .setType(type)
        .setFullMethodName(service + "/" + name)
        .build();
  }

  /** Shortens text so that it fits in a call's trailers. */
  public static String brief(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return bytes.length <= MAX_TEXT_BYTES
        ? text
        : new String(bytes, 0, MAX_TEXT_BYTES, UTF_8) + "…";
  }

  /** Copies a message, because gRPC reuses its buffer once the listener returns. */
  public static byte[] read(InputStream message) throws IOException {
    if (!(message instanceof KnownLength)) {
      return message.readAllBytes();
    }
    byte[] bytes = new byte[message.available()];
    message.readNBytes(bytes, 0, bytes.length);
    return bytes;
  }

  /** A count in the trailers; 0 if there is none. */
  public static long count(Metadata trailers, Metadata.Key<String> key) {
    String text = trailers.get(key);
    return text != null && text.matches("[0-9]{1,18}") ? Long.parseLong(text) : 0;
  }

  public static List<String> notes(Metadata trailers) {
    List<String> notes = new ArrayList<>();
    Objects.requireNonNullElse(trailers.getAll(NOTE), List.<byte[]>of())
        .forEach(note -> notes.add(new String(note, UTF_8)));
    return notes;
  }

  /** The headers of a call. Without a token, or with a blank one, they are empty. */
  public static Metadata headers(@Nullable String token) {
    Metadata headers = new Metadata();
    if (token != null && !token.isBlank()) {
      if (!token.strip().matches("[!-~]+")) {
        throw new HubException("the token has spaces or other characters that no token has", true);
      }
      headers.put(AUTHORIZATION, BEARER + token.strip());
    }
    return headers;
  }
}
