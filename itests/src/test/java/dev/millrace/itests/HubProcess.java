package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.DamagePolicy;
import dev.millrace.api.ingest.MessageBatch;
import dev.millrace.api.store.Message;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.fixtures.Await;
import dev.millrace.fixtures.Recordings;
import dev.millrace.hub.client.GrpcHubClient;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.rrd.TableMessage;
import dev.millrace.internal.transport.Connections;
import dev.millrace.internal.transport.Exchange;
import dev.millrace.internal.transport.HubUrl;
import dev.millrace.internal.transport.Methods;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A hub in a process of its own, on a free port of 127.0.0.1. */
public final class HubProcess implements AutoCloseable {
  private static final Pattern LISTENING =
      Pattern.compile("Listening at (\\S+:(\\d+)/proxy)[\\s\\S]*To view");

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public final Path directory;
  public final Process process;
  public final String url;
  public final int port;
  private final Path log;
  private HubClient client;

  /** Returns once it takes data. */
  public HubProcess(Path directory, Object... options) throws Exception {
    this(List.of(Run.MILLRACE), directory, options);
  }

  /** Likewise, with the words that come before {@code serve}. */
  public HubProcess(List<Object> millrace, Path directory, Object... options) throws Exception {
    this.directory = directory;
    log = Files.createTempFile("millrace-hub", ".log");
    List<String> command =
        new ArrayList<>(
            Stream.of(millrace, List.of("serve", "--data-dir", directory), List.of(options))
                .flatMap(List::stream)
                .map(Object::toString)
                .toList());
    for (String option :
        command.contains("--no-console") || command.contains("MILLRACE_CONF=headless")
            ? List.of("--port")
            : List.of("--port", "--console-port")) {
      if (!command.contains(option)) {
        command.addAll(List.of(option, "0"));
      }
    }
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    process = builder.start();
    try {
      Await.until(() -> !process.isAlive() || LISTENING.matcher(log()).find());
      Matcher found = LISTENING.matcher(log());
      if (!found.find()) {
        throw new AssertionError("the hub did not start: " + log());
      }
      url = found.group(1);
      port = Integer.parseInt(found.group(2));
    } catch (Exception | AssertionError e) {
      process.destroyForcibly();
      throw e;
    }
  }

  public String log() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  /** With the admin token, as a hub prints it on a screen. */
  public String consoleLink() {
    try {
      return log().replaceFirst("(?s).*Console: (\\S+).*", "$1") + "#token=" + token();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String console() {
    return consoleLink().replaceFirst("#.*", "");
  }

  /** Asks the console's port for a path. */
  public HttpResponse<String> get(String path) throws IOException, InterruptedException {
    return HTTP.send(
        HttpRequest.newBuilder(URI.create(console() + path))
            .timeout(Duration.ofSeconds(45))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  /** The words before {@code serve} for a hub that forwards with a token. */
  public static List<Object> withToken(String token) {
    return List.of("env", "MILLRACE_TOKEN=" + token, Run.MILLRACE);
  }

  /** Makes a token in a data directory. */
  public static String newToken(Path directory, String name, String role, Object... options) {
    return Run.millrace(
            Stream.concat(
                    Stream.of("token", "create", name, "--role", role, "--data-dir", directory),
                    Stream.of(options))
                .toArray())
        .ok()
        .strip();
  }

  /** Writes a self-signed certificate for this machine, and its key. */
  public static void newCertificate(Path certificate, Path key) {
    Run.of(
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:prime256v1",
            "-nodes",
            "-days",
            2,
            "-subj",
            "/CN=localhost",
            "-addext",
            "subjectAltName=IP:127.0.0.1,DNS:localhost",
            "-keyout",
            key,
            "-out",
            certificate)
        .ok();
  }

  /** From now on, {@link #client} trusts this certificate and shows the admin token. */
  public synchronized HubProcess asAdmin(Path certificate) throws IOException {
    client = new GrpcHubClient(url, certificate, token());
    return this;
  }

  /** Waits until the hub has forwarded all that it has. */
  public void awaitForwarded() throws Exception {
    Await.until(() -> client().status().forwarding().backlogBytes() == 0);
  }

  public synchronized HubClient client() {
    client = client != null ? client : new GrpcHubClient(url, null, null);
    return client;
  }

  public String token() throws IOException {
    return Files.readString(directory.resolve(HubAdmin.TOKEN_FILE)).strip();
  }

  public HubClient.Receipt send(List<? extends Message> messages) throws InterruptedException {
    Iterator<? extends Message> next = messages.iterator();
    return client()
        .send(
            unused -> next.hasNext() ? MessageBatch.of(List.of(next.next())) : null,
            DamagePolicy.STOP);
  }

  /** Sends a table as Rerun's clients do. */
  public void keep(String name, StateTable table) throws InterruptedException {
    ManagedChannel channel = Connections.to(HubUrl.parse(url), null).build();
    try (Exchange writer =
        new Exchange(
            url, channel.newCall(Methods.WRITE_TABLE, CallOptions.DEFAULT), new Metadata())) {
      writer.sendOnly(new TableMessage(name, table.toTable()).toBytes());
      writer.answer();
    } finally {
      channel.shutdownNow();
    }
  }

  /** Calls Flight's {@code ListFlights}, and counts the answers. */
  public int listFlights() throws InterruptedException {
    ManagedChannel channel = Connections.to(HubUrl.parse(url), null).build();
    try (Exchange call =
        new Exchange(
            url, channel.newCall(Methods.LIST_FLIGHTS, CallOptions.DEFAULT), new Metadata())) {
      call.sendOnly(new byte[0]);
      int count = 0;
      while (call.receive() != null) {
        count++;
      }
      return count;
    } finally {
      channel.shutdownNow();
    }
  }

  /** What it has read from files and sockets so far, on Linux. */
  public long bytesRead() throws IOException {
    return Long.parseLong(
        Files.readAllLines(Path.of("/proc/" + process.pid() + "/io"))
            .get(0)
            .replace("rchar: ", ""));
  }

  /** The chunks of an export of everything. */
  public List<Message.AddChunk> export() throws InterruptedException {
    List<Message> messages = new ArrayList<>();
    client().export(Selection.ALL, messages::add);
    return Recordings.additions(messages);
  }

  /** The most memory that it has had resident, on Linux. */
  public long peakBytes() throws IOException {
    return figure("VmHWM") * 1024;
  }

  /** A line of its status in /proc; -1 if there is none. */
  public long figure(String name) throws IOException {
    Matcher line =
        Pattern.compile(name + ":\\s*(\\d+)")
            .matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
    return line.find() ? Long.parseLong(line.group(1)) : -1;
  }

  public double cpuSeconds() {
    return (double) process.info().totalCpuDuration().orElseThrow().toMillis() / 1000;
  }

  /** Waits for its compiler and its journal, which would slow what is measured next. */
  public void awaitQuiet() throws Exception {
    Await.until(
        () -> {
          double before = cpuSeconds();
          Thread.sleep(500);
          return cpuSeconds() - before < 0.05;
        });
  }

  /** Sends SIGTERM, and returns the exit code. */
  public int stop() throws InterruptedException {
    process.toHandle().destroy();
    if (!process.waitFor(45, TimeUnit.SECONDS)) {
      throw new AssertionError("the hub did not stop");
    }
    return process.exitValue();
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() throws IOException {
    if (client != null) {
      client.close();
    }
    process.toHandle().destroy();
    process.onExit().completeOnTimeout(process, 15, TimeUnit.SECONDS).join();
    kill();
    Files.deleteIfExists(log);
  }
}
