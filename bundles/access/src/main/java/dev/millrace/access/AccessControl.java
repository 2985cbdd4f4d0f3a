package dev.millrace.access;

import dev.millrace.api.store.InputException;
import dev.millrace.internal.health.Health;
import dev.millrace.internal.health.VitalThread;
import dev.millrace.internal.hub.Access;
import dev.millrace.internal.hub.Clients;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.Network;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.log.Activation;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/**
 * Checks the token or the address of each new call. It repeats the check five times a second while
 * the call is open, so that revoking a token ends its calls.
 */
@Component(
    configurationPid = Access.CONFIGURATION,
    configurationPolicy = ConfigurationPolicy.REQUIRE,
    immediate = true,
    service = {Access.class, Health.class})
@Designate(ocd = AccessControl.Settings.class)
public final class AccessControl implements Access, Health {
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /**
   * The configuration of access. All but the directory may change while the hub runs, though TLS
   * cannot be turned on or off.
   */
  @ObjectClassDefinition(name = "Millrace access", description = "Decides who may use a hub.")
  public @interface Settings {
    @AttributeDefinition(description = "The directory of the tokens.")
    String directory();

    @AttributeDefinition(
        description = "The networks, as CIDR, that may read and write without a token.")
    String[] trust() default {};

    @AttributeDefinition(
        description = "A PEM file with the chain of certificates; empty for no TLS.")
    String tls_certificate() default "";

    @AttributeDefinition(description = "A PEM file with the private key, in PKCS #8.")
    String tls_key() default "";
  }

  private final Logger log;
  private final AdminToken adminToken;
  private final KnownTokens tokens;
  private final Set<CallPass> open = ConcurrentHashMap.newKeySet();
  private final VitalThread thread =
      new VitalThread("millrace-access", "ends the calls of revoked tokens", this::watch);
  private volatile List<Network> trusted = List.of();
  private volatile @Nullable TlsFiles tls;
  private volatile @Nullable TlsIdentity identity;

  @Activate
  public AccessControl(Settings settings, @Reference(service = LoggerFactory.class) Logger log)
      throws Exception {
    this.log = log;
    Path directory = Path.of(settings.directory());
    adminToken = Activation.logged(log, () -> AdminToken.in(directory));
    tokens =
        Activation.logged(
            log,
            () ->
                new KnownTokens(
                    directory,
                    action -> log.audit("{}", action),
                    problem -> log.warn("{}", problem)));
    modified(settings);
    TlsFiles files = tls;
    identity = files == null ? null : Activation.logged(log, files::read);
    thread.start();
  }

  @Modified
  void modified(Settings settings) {
    trusted = Stream.of(settings.trust()).map(Network::parse).toList();
    tls =
        settings.tls_certificate().isEmpty()
            ? null
            : new TlsFiles(Path.of(settings.tls_certificate()), Path.of(settings.tls_key()));
  }

  @Deactivate
  void deactivate() {
    thread.retire();
  }

  /**
   * Checks the open calls again, and follows the TLS files. New files are read once they have not
   * changed for one tick, so that half-written ones are skipped.
   */
  private void watch() throws InterruptedException {
    List<FileVersion> seen = List.of();
    List<FileVersion> read = List.of();
    for (; !thread.isRetired(); thread.pause(TICK_NANOS)) {
      tokens.refresh();
      open.forEach(CallPass::check);
      TlsFiles files = tls;
      if (files != null && identity != null) {
        List<FileVersion> now = files.versions();
        if (now.equals(seen) && !now.equals(read)) {
          read = now;
          renew(files);
        }
        seen = now;
      }
    }
  }

  private void renew(TlsFiles files) {
    try {
      TlsIdentity next = files.read();
      if (!next.equals(identity)) {
        identity = next;
        log.audit(
            "new connections get the certificate in {}, which is valid until {}",
            files.chainFile(),
            next.chain().get(0).getNotAfter().toInstant());
      }
    } catch (InputException e) {
      log.warn("{}; the hub keeps the certificate that it has", e.getMessage());
    }
  }

  @Override
  public Pass admit(Role needed, @Nullable String authorization, @Nullable SocketAddress address) {
    String token =
        authorization == null ? "" : authorization.replaceFirst("(?i)^bearer +", "").strip();
    boolean isAdmin = adminToken.is(token);
    CallPass pass =
        new CallPass(
            needed,
            isAdmin,
            isAdmin || token.isEmpty() ? null : tokens.idOf(token),
            !token.isEmpty(),
            address);
    pass.require(needed);
    open.add(pass);
    return pass;
  }

  @Override
  public String adminToken() {
    return adminToken.text;
  }

  @Override
  public @Nullable TlsIdentity identity() {
    return identity;
  }

  @Override
  public @Nullable String problem() {
    return thread.problem();
  }

  /**
   * One call's permission. If the client has a token of this hub, the token alone decides its role.
   * A foreign token is ignored, and the address decides, since a client may send the same token to
   * all its hubs.
   */
  private final class CallPass implements Pass {
    private final Role admitted;
    private final boolean isAdmin;
    private final @Nullable String tokenId;
    private final boolean offeredToken;
    private final @Nullable SocketAddress address;
    private final String name;
    private final CompletableFuture<String> withdrawn = new CompletableFuture<>();

    CallPass(
        Role admitted,
        boolean isAdmin,
        @Nullable String tokenId,
        boolean offeredToken,
        @Nullable SocketAddress address) {
      this.admitted = admitted;
      this.isAdmin = isAdmin;
      this.tokenId = tokenId;
      this.offeredToken = offeredToken;
      this.address = address;
      this.name =
          isAdmin
              ? HubAdmin.TOKEN_FILE
              : tokenId != null ? tokens.require(tokenId).name() : "a client without a token";
    }

    @Override
    public Role role() {
      return isAdmin
          ? Role.ADMIN
          : tokenId != null
              ? tokens.require(tokenId).role()
              : address instanceof InetSocketAddress internet
                      && trusted.stream()
                          .anyMatch(network -> network.contains(internet.getAddress()))
                  ? Role.WRITE
                  : Role.NONE;
    }

    @Override
    public boolean hasToken() {
      return isAdmin || tokenId != null;
    }

    @Override
    public void require(Role needed) {
      Role own = role();
      if (own.includes(needed)) {
        return;
      } else if (tokenId != null) {
        throw new Denial(
            "this needs the role " + needed + ", and the token " + name + " has the role " + own,
            true);
      }
      throw new Denial(
          (offeredToken ? "the token is not one of this hub's, and " : "")
              + (needed == Role.ADMIN
                  ? "changing the hub needs the token from the file "
                      + HubAdmin.TOKEN_FILE
                      + " in its data directory, or one with the role admin"
                  : "the hub does not trust this address, so it needs a token with the role "
                      + needed
                      + "; `millrace token create` makes one, and the commands take it from "
                      + VARIABLE),
          false);
    }

    void check() {
      try {
        require(admitted);
      } catch (Denial denial) {
        withdrawn.complete(String.valueOf(denial.getMessage()));
      }
    }

    @Override
    public void record(String action) {
      log.audit("{} at {} {}", name, Clients.describe(address), action);
    }

    @Override
    public CompletionStage<String> withdrawn() {
      return withdrawn;
    }

    @Override
    public void close() {
      open.remove(this);
    }
  }
}
