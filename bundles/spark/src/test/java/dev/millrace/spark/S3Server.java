package dev.millrace.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** S3Proxy in a process of its own, on one free port of 127.0.0.1, with its objects in memory. */
final class S3Server implements AutoCloseable {
  private final Process process;
  private final String endpoint;

  S3Server(Path folder, String bucket) throws IOException, InterruptedException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      endpoint = "http://127.0.0.1:" + probe.getLocalPort();
    }
    Path settings =
        Files.writeString(
            folder.resolve("s3proxy.conf"),
            """
            s3proxy.endpoint=%s
            s3proxy.authorization=none
            jclouds.provider=transient
            jclouds.identity=unused
            jclouds.credential=unused
            """
                .formatted(endpoint));
    Path log = folder.resolve("s3proxy.log");
    process =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-jar",
                "target/s3proxy.jar",
                "--properties",
                settings.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    for (int i = 0; i < 1200 && process.isAlive() && !hasStarted(log); i++) {
      Thread.sleep(100);
    }
    assertThat(hasStarted(log)).as(Files.readString(log)).isTrue();
    HttpRequest create =
        HttpRequest.newBuilder(URI.create(endpoint + "/" + bucket))
            .version(HttpClient.Version.HTTP_1_1)
            .PUT(HttpRequest.BodyPublishers.noBody())
            .build();
    HttpResponse<String> reply =
        HttpClient.newHttpClient().send(create, HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
  }

  private static boolean hasStarted(Path log) throws IOException {
    return Files.readString(log).contains("Started Server");
  }

  /**
   * Hadoop's settings for this server. The region and the made-up keys are explicit, because the
   * client would otherwise look for them on the network.
   */
  Map<String, String> settings() {
    return Map.of(
        "fs.s3a.endpoint", endpoint,
        "fs.s3a.endpoint.region", "us-east-1",
        "fs.s3a.path.style.access", "true",
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key", "made-up",
        "fs.s3a.secret.key", "made-up",
        "fs.s3a.attempts.maximum", "2",
        "fs.s3a.retry.limit", "2");
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
