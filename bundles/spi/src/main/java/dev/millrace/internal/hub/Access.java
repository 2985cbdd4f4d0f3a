package dev.millrace.internal.hub;

import dev.millrace.chunk.error.MillraceException;
import java.net.SocketAddress;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that decides what each client may do. Every route of the gRPC port and of the console
 * asks it first. Any thread may use it.
 */
@ProviderType
public interface Access {
  /** The service's configuration id (PID). */
  String CONFIGURATION = "millrace.access";

  /**
   * The environment variable from which commands read their token. A command-line option would be
   * unsafe, since other users of a machine can see a process's arguments.
   */
  String VARIABLE = "MILLRACE_TOKEN";

  /** A refusal of access. Its message never contains the token. */
  final class Denial extends MillraceException {
    /** True if the client has a valid token, but the token's role is too low. */
    public final boolean identified;

    public Denial(String message, boolean identified) {
      super(message);
      this.identified = identified;
    }
  }

  /** The permission of one call. The server closes it when the call has ended. */
  @ProviderType
  interface Pass extends AutoCloseable {
    Role role();

    /** False if the client has its role only because its address is trusted. */
    boolean hasToken();

    /** Throws a {@link Denial} unless the client has this role. */
    void require(Role needed);

    /**
     * Writes an administrative action to the audit log. The text is put after the client's name, so
     * it should read like "dropped a/b".
     */
    void record(String action);

    /**
     * Completes with the reason if the token is revoked or expires, or the address is no longer
     * trusted.
     */
    CompletionStage<String> withdrawn();

    @Override
    void close();
  }

  /** The private key and the certificates with which the hub's ports serve TLS. */
  record TlsIdentity(PrivateKey key, List<X509Certificate> chain) {}

  /**
   * Lets a call begin, or throws a {@link Denial}. {@code authorization} is the value of the call's
   * Authorization header.
   */
  Pass admit(Role needed, @Nullable String authorization, @Nullable SocketAddress address);

  /** The token in the file {@value HubAdmin#TOKEN_FILE}. */
  String adminToken();

  /**
   * The current key and certificates, which change when their files are renewed. Null if the hub
   * has no TLS.
   */
  @Nullable TlsIdentity identity();
}
