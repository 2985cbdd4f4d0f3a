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

  /** One call, as its transport presents it. */
  @ConsumerType
  interface Call {
    /** Null if the call has no such header. A binary one comes as the text that it holds. */
    @Nullable String header(String name);

    /** Whether the client is on this machine, where compression only costs. */
    boolean isLocal();

    /**
     * Sends a reply that is just this field, or with field 0 just these bytes. It waits while the
     * client is behind.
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
