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
 * The service that decides who may do what. Every route of every port asks it. Any thread may use
 * it.
 */
@ProviderType
public interface Access {
  /** The id of its configuration. */
  String CONFIGURATION = "millrace.access";

  /**
   * The variable in which programs look for their token. It is no option, since other users can see
   * those.
   */
  String VARIABLE = "MILLRACE_TOKEN";

  /** A refusal. It never contains the token. */
  final class Denial extends MillraceException {
    /** Whether the client has a valid token, whose role is too low. */
    public final boolean identified;

    public Denial(String message, boolean identified) {
      super(message);
      this.identified = identified;
    }
  }

  /** One call's permission, which its server closes when the call has ended. */
  @ProviderType
  interface Pass extends AutoCloseable {
    Role role();

    /** False if the role comes from the address. */
    boolean hasToken();

    /** Throws a {@link Denial} unless the client has this role. */
    void require(Role needed);

    /**
     * Logs an administrative action with who did it. The text goes on from their name, as "dropped
     * a/b" does.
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

  /** What the hub's ports show to clients. */
  record TlsIdentity(PrivateKey key, List<X509Certificate> chain) {}

  /**
   * Lets a call begin, or throws a {@link Denial}. The authorization is the value of that header.
   */
  Pass admit(Role needed, @Nullable String authorization, @Nullable SocketAddress address);

  /** The token in the file {@value HubAdmin#TOKEN_FILE}. */
  String adminToken();

  /** It follows the files as they are renewed. Null if the hub has no TLS. */
  @Nullable TlsIdentity identity();
}
