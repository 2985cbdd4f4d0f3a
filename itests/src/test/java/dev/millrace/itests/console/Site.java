package dev.millrace.itests.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** Another web site on this machine: an empty page, and the files of a folder. */
final class Site implements AutoCloseable {
  private final HttpServer server;

  Site(Path folder) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String name = exchange.getRequestURI().getPath().replace("/", "");
          // A bundler would add the extension.
          Path file = folder.resolve(name.contains(".") ? name : name + ".js");
          boolean found = Files.isRegularFile(file);
          byte[] body = found ? Files.readAllBytes(file) : "<!doctype html><body>".getBytes(UTF_8);
          exchange
              .getResponseHeaders()
              .set(
                  "Content-Type",
                  !found
                      ? "text/html"
                      : name.endsWith(".wasm") ? "application/wasm" : "text/javascript");
          exchange.getResponseHeaders().set("Access-Control-Allow-Origin", "*");
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
  }

  String url(String host) {
    return "http://" + host + ":" + server.getAddress().getPort() + "/";
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
