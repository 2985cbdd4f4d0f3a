package dev.millrace.itests.team;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.internal.grpc.Protocol;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.hub.Role;
import dev.millrace.internal.transport.Connections;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.internal.transport.Methods;
import dev.millrace.itests.ApiBaseline;
import dev.millrace.itests.HubProcess;
import dev.millrace.itests.Run;
import dev.millrace.sdk.Recording;
import dev.millrace.sdk.Scalars;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Roles, tokens and trusted addresses. The hub trusts 127.0.0.2 alone, so a client from 127.0.0.1
 * is a stranger.
 */
class AccessIT {
  private static final Set<String> WRITES = Set.of("WriteMessages", "WriteTable", "DoPut", "Tag");
  private static final Set<String> CHANGES =
      Set.of(
          "SetStrategy",
          "StartSubscriber",
          "StopSubscriber",
          "Drop",
          "DropAll",
          "DropEntities",
          "DropTable");
  private static final Map<Role, String> TOKENS = new EnumMap<>(Role.class);

  @TempDir static Path data;
  private static HubProcess hub;
  private static ManagedChannel channel;

  @BeforeAll
  static void start() throws Exception {
    TOKENS.put(Role.READ, HubProcess.newToken(data, "notebook", "read"));
    hub = new HubProcess(data, "--trust", "127.0.0.2", "--memory-limit", "64MB").asAdmin(null);
    TOKENS.put(Role.WRITE, HubProcess.newToken(data, "robot", "write"));
    TOKENS.put(Role.ADMIN, HubProcess.newToken(data, "operator", "admin"));
    TOKENS.put(Role.NONE, "");
    channel = Connections.to(HubUrl.parse(hub.url), null).build();
    hub.send(List.of(Recordings.scalars("/a", 0, 10)));
  }

  @AfterAll
  static void noTokenIsInTheLogAndEachLineHasATimeAndALevel() throws Exception {
    channel.shutdownNow();
    String log = hub.log();
    hub.close();
    assertThat(log).doesNotContain(hub.token(), "eyJ");
    assertThat(log.substring(log.indexOf("To browse")).lines().skip(1))
        .isNotEmpty()
        .allMatch(line -> line.matches("\\d{4}-\\S+Z (info|warning): .*"));
  }

  /** The routes of every component of the distribution that is a protocol. */
  private static List<Protocol.Route> routes() throws Exception {
    List<Protocol.Route> routes = new ArrayList<>();
    for (File file : ApiBaseline.BUILT.toFile().listFiles()) {
      try (JarFile jar = new JarFile(file)) {
        for (JarEntry entry :
            jar.stream().filter(one -> one.getName().matches("OSGI-INF/dev.*\\.xml")).toList()) {
          if (new String(jar.getInputStream(entry).readAllBytes(), UTF_8)
              .contains("provide interface=\"" + Protocol.class.getName())) {
            Constructor<?> made =
                Class.forName(entry.getName().replaceAll("^OSGI-INF/|\\.xml$", ""))
                    .getConstructors()[0];
            Object[] unused =
                Stream.of(made.getParameterTypes())
                    .map(
                        type ->
                            type.isInterface()
                                ? Proxy.newProxyInstance(
                                    type.getClassLoader(),
                                    new Class<?>[] {type},
                                    (self, method, arguments) -> null)
                                : null)
                    .toArray();
            routes.addAll(((Protocol) made.newInstance(unused)).routes());
          }
        }
      }
    }
    return routes;
  }

  /** Why the hub ends a call with an empty request; empty if it answers. */
  private static String ending(
      MethodDescriptor<InputStream, InputStream> method, String token, byte[] request)
      throws InterruptedException {
    try (Exchange call =
        new Exchange(
            hub.url,
            channel.newCall(
                method, CallOptions.DEFAULT.withDeadlineAfter(500, TimeUnit.MILLISECONDS)),
            Methods.headers(token))) {
      call.sendOnly(request);
      call.receive();
      return "";
    } catch (HubException e) {
      return e.getMessage();
    }
  }

  private static String patientEnding(
      MethodDescriptor<InputStream, InputStream> method, String token, byte[] request)
      throws InterruptedException {
    try (Exchange call =
        new Exchange(
            hub.url,
            channel.newCall(method, CallOptions.DEFAULT.withDeadlineAfter(30, TimeUnit.SECONDS)),
            Methods.headers(token))) {
      call.sendOnly(request);
      return assertThrows(HubException.class, call::receive, method.getFullMethodName())
          .getMessage();
    }
  }

  @Test
  void noRouteOfTheGrpcPortAnswersWithoutItsRole() throws Exception {
    List<Protocol.Route> routes = routes();
    assertThat(routes).hasSizeGreaterThan(40);
    for (Protocol.Route route : routes) {
      String name = route.method().getBareMethodName();
      Role least =
          CHANGES.contains(name) ? Role.ADMIN : WRITES.contains(name) ? Role.WRITE : Role.READ;
      assertThat(route.role()).as(name).isGreaterThanOrEqualTo(least);
      for (Role own : Role.values()) {
        if (!own.includes(route.role())) {
          assertThat(patientEnding(route.method(), TOKENS.get(own), new byte[0]))
              .as("%s with %s", name, own)
              .contains("role " + route.role());
        } else if (own == route.role()) {
          assertThat(ending(route.method(), TOKENS.get(own), new byte[0]))
              .as(name)
              .doesNotContain("role");
        }
      }
    }
    assertThat(patientEnding(Methods.DO_ACTION, TOKENS.get(Role.WRITE), "\n\4drop".getBytes(UTF_8)))
        .contains("role admin");
  }

  private static int status(String from, String method, String path, String token)
      throws IOException {
    URI console = URI.create(hub.console());
    try (Socket socket =
        new Socket(
            InetAddress.getLoopbackAddress(),
            console.getPort(),
            InetAddress.getAllByName(from)[0],
            0)) {
      socket
          .getOutputStream()
          .write(
              (method
                      + " "
                      + path
                      + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n"
                      + (token.isEmpty() ? "" : "Authorization: Bearer " + token + "\r\n")
                      + "\r\n")
                  .getBytes(UTF_8));
      return Integer.parseInt(
          new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }
  }

  @Test
  void onlyThePageAndHealthzAreOpenOnTheConsolesPort() throws Exception {
    List<String> routes =
        new ArrayList<>(
            List.of(
                "GET /metrics",
                "GET /api/app.js",
                "GET /unknown/route",
                "POST /rerun.sdk_comms.v1alpha1.MessageProxyService/ReadMessages",
                "POST /rerun.cloud.v1alpha1.RerunCloudService/FindEntries"));
    Pattern.compile("\"(GET|POST) (/[a-z/]+)\"")
        .matcher(
            Files.readString(
                Path.of("../bundles/console/src/main/java/dev/millrace/console/ApiServlet.java")))
        .results()
        .forEach(route -> routes.add(route.group(1) + " /api" + route.group(2)));
    assertThat(routes).hasSizeGreaterThan(14);
    for (String route : routes) {
      String[] words = route.split(" ", 2);
      boolean changes = route.startsWith("POST /api");
      assertThat(status("127.0.0.1", words[0], words[1], "")).as(route).isEqualTo(401);
      assertThat(status("127.0.0.1", words[0], words[1], TOKENS.get(Role.WRITE)) == 403)
          .as(route)
          .isEqualTo(changes);
      assertThat(status("127.0.0.2", words[0], words[1], "") == 401).as(route).isEqualTo(changes);
      assertThat(
              status("127.0.0.1", words[0], words[1], TOKENS.get(changes ? Role.ADMIN : Role.READ)))
          .as(route)
          .isNotIn(401, 403);
    }
    assertThat(status("127.0.0.1", "GET", "/healthz", "")).isEqualTo(200);
    assertThat(status("127.0.0.1", "GET", "/", "")).isEqualTo(200);
  }

  @Test
  void revokingOrExpiryEndsATokensOpenCalls() throws Exception {
    for (String name : List.of("revoked", "expired")) {
      String token =
          name.equals("revoked")
              ? HubProcess.newToken(data, name, "read")
              : HubProcess.newToken(data, name, "read", "--expires", "6s");
      try (Exchange viewer =
          new Exchange(
              hub.url,
              channel.newCall(Methods.READ, CallOptions.DEFAULT),
              Methods.headers(token))) {
        viewer.sendOnly(new byte[0]);
        assertThat(viewer.receive()).isNotNull();
        if (name.equals("revoked")) {
          Run.millrace("token", "revoke", name, "--data-dir", data).ok();
        }
        assertThatThrownBy(viewer::answer)
            .hasMessageMatching(".*the token " + name + " (was|has) " + name);
      }
      assertThat(status("127.0.0.2", "GET", "/metrics", token)).isEqualTo(401);
      assertThat(Run.millrace("token", "list", "--data-dir", data).ok())
          .containsPattern(name + " +read +" + name);
    }
    assertThat(hub.log()).containsPattern("info: the local user \\S+ revoked the token revoked");
  }

  @Test
  void aForgedTokenCountsAsNone() throws Exception {
    String[] read = TOKENS.get(Role.READ).split("\\.", -1);
    String[] admin = TOKENS.get(Role.ADMIN).split("\\.", -1);
    String unsigned =
        Base64.getUrlEncoder()
            .withoutPadding()
            .encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8));
    for (String token :
        List.of(
            read[0] + "." + admin[1] + "." + read[2], unsigned + "." + admin[1] + ".", "..", "x")) {
      assertThat(patientEnding(Methods.STATUS, token, new byte[0]))
          .contains("not one of this hub's");
    }
  }

  @Test
  void theCommandsAndTheSdkSendATokenAndTheLogSaysWhoDidWhat() throws Exception {
    assertThat(Run.millrace("list", hub.url).failure(2)).contains("MILLRACE_TOKEN");
    try (Recording recording =
        Recording.builder("sdk")
            .recordingId("mine")
            .connect(hub.url)
            .token(TOKENS.get(Role.WRITE))
            .open()) {
      recording.log("/speed", Scalars.of(1.5));
    }
    assertThat(Run.shell("MILLRACE_TOKEN=$1 $0 list $2", TOKENS.get(Role.READ), hub.url).ok())
        .contains("mine");
    assertThat(
            Run.shell("MILLRACE_TOKEN=$1 $0 drop $2 mine", TOKENS.get(Role.WRITE), hub.url)
                .failure(2))
        .contains("the token robot has the role write");
    Run.shell("MILLRACE_TOKEN=$1 $0 drop $2 mine", TOKENS.get(Role.ADMIN), hub.url).ok();
    Await.until(
        () ->
            Pattern.compile("info: operator at 127.0.0.1:\\d+ dropped the recording sdk/mine")
                .matcher(hub.log())
                .find());
  }

  @Test
  void rerunsClientsAndPyarrowSendAToken(@TempDir Path folder) {
    String prefix = System.getProperty("rerun", "");
    assumeTrue(
        !prefix.isEmpty(), "pass -Drerun=$(itests/rerun/install) to test against the real Rerun");
    String check = "REDAP_TOKEN=$1 $2/bin/python -B rerun/catalog_check.py $3 tests";
    String url = hub.url.replace("/proxy", "");
    assertThat(Run.shell(check, TOKENS.get(Role.READ), prefix, url).ok()).contains("one");
    assertThat(Run.shell(check.substring(check.indexOf(' ')), "", prefix, url).code()).isNotZero();
    String flight =
        "import sys; from pyarrow import flight; options = flight.FlightCallOptions(headers=[(b'authorization', b'Bearer ' + sys.argv[2].encode())]); print(len(list(flight.connect('grpc://127.0.0.1:' + sys.argv[1]).list_flights(options=options))) > 0)";
    assertThat(Run.of(prefix + "/bin/python", "-c", flight, hub.port, TOKENS.get(Role.READ)).ok())
        .isEqualTo("True\n");
  }

  /** The address is one that no machine has, so nothing listens even if the check were to fail. */
  @Test
  void bindingBeyondLoopbackNeedsADecision(@TempDir Path folder) {
    assertThat(
            Run.millrace("serve", "--bind", "192.0.2.1", "--data-dir", folder.resolve("new"))
                .failure(2))
        .contains("--trust none", "cannot send one");
    assertThat(
            Run.millrace("serve", "--trust", "10.1.0.0/33", "--data-dir", folder.resolve("new"))
                .failure(2))
        .contains("no address or network");
    assertThat(folder).isEmptyDirectory();
  }
}
