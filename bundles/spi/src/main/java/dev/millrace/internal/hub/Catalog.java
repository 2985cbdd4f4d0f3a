package dev.millrace.internal.hub;

import dev.millrace.chunk.error.MillraceException;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that answers Rerun's catalog protocol, over gRPC or gRPC-Web. Any thread may call it.
 */
@ProviderType
public interface Catalog {
  String SERVICE = "rerun.cloud.v1alpha1.RerunCloudService";

  /** The header that names the dataset of a call. */
  String ENTRY_ID = "x-rerun-entry-id";

  /** One call of the catalog, independent of whether gRPC or gRPC-Web carries it. */
  @ConsumerType
  interface Call {
    /** A header's value, or null if the call has none. A binary header is decoded as UTF-8. */
    @Nullable String header(String name);

    /** Whether the client is on this machine, where compression would only waste time. */
    boolean isLocal();

    /**
     * Sends a protobuf message whose only field has this number and these bytes. With field 0, the
     * bytes are the whole message. This waits while the client is slow to read.
     */
    void send(int field, byte[] bytes, int at, int length) throws InterruptedException;

    /** Waits a moment, and fails if the client has gone. */
    void pause() throws InterruptedException;
  }

  /** Ends a call with a gRPC status. */
  final class Refusal extends MillraceException {
    public static final int INVALID_ARGUMENT = 3;
    public static final int NOT_FOUND = 5;
    public static final int RESOURCE_EXHAUSTED = 8;
    public static final int UNIMPLEMENTED = 12;
    public static final int DATA_LOSS = 15;

    public final int code;

    public Refusal(int code, String message) {
      super(message);
      this.code = code;
    }
  }

  /** Returns when the answer is complete, or throws a {@link Refusal}. */
  void answer(String method, byte[] request, Call call) throws InterruptedException;
}
