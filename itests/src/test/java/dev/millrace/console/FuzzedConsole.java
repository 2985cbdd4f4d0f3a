package dev.millrace.console;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.subscribe.StateTable;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableSchema;
import dev.millrace.internal.hub.HubAdmin;
import dev.millrace.internal.hub.HubTables;
import dev.millrace.internal.hub.StoreStatus;
import dev.millrace.itests.FuzzedInput;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The fuzz targets for requests to the console. They are in this package to reach the pages. */
public final class FuzzedConsole {
  private FuzzedConsole() {}

  /** A route and its query string. Jetty undoes the percent escapes, so the input has none. */
  public static void query(byte[] input) throws IOException, InterruptedException {
    String[] words = FuzzedInput.text(input).split("[?&]", -1);
    Map<String, List<String>> parameters = new HashMap<>();
    Stream.of(words)
        .map(word -> word.split("=", 2))
        .filter(pair -> pair.length == 2)
        .forEach(
            pair -> parameters.computeIfAbsent(pair[0], unused -> new ArrayList<>()).add(pair[1]));
    QueryString given =
        new QueryString(
            standIn(
                HttpServletRequest.class,
                (proxy, method, arguments) -> {
                  List<String> values = parameters.get(arguments[0]);
                  return values == null
                      ? null
                      : method.getName().equals("getParameter")
                          ? values.get(0)
                          : values.toArray(new String[0]);
                }));
    Recordings recordings = FuzzedInput.recordings();
    HubAdmin admin =
        standIn(
            HubAdmin.class,
            (proxy, method, arguments) ->
                method.getName().equals("status")
                    ? StoreStatus.of(((Reading) arguments[0]).summary(), null, 0, false)
                    : recordings.list().stream()
                        .map(one -> StoreStatus.of(one, null, 0, false))
                        .toList());
    HubServices hub = new HubServices(null, admin, null, recordings, () -> null);
    switch (words[0]) {
      case "recording" -> RecordingPage.read(hub, given);
      case "comparison" -> Comparison.read(hub, given);
      case "table" -> new TablePages(tables()).page(given);
      default -> RunsPage.read(admin, given);
    }
  }

  /** The body of a gRPC-Web request. A message that is accepted must frame back to that body. */
  public static void frame(byte[] input) throws IOException {
    byte[] message = GrpcWebFrames.onlyMessage(input);
    if (message != null) {
      ByteArrayOutputStream framed = new ByteArrayOutputStream();
      new GrpcWebFrames(framed).send(message);
      if (!Arrays.equals(framed.toByteArray(), input)) {
        throw new AssertionError("the body was not exactly one message");
      }
    }
  }

  public static List<byte[]> frames() {
    return FuzzedInput.texts("\0\0\0\0\0", "\0\0\0\0\2ab");
  }

  /** Gives the same table for every name. */
  private static HubTables tables() {
    StateTable rows = StateTable.builder().text("name").row("a").build();
    Table table = new Table(new TableSchema(rows.fields(), Map.of()), List.of(rows.columns()));
    return standIn(
        HubTables.class,
        (proxy, method, arguments) -> method.getName().equals("kept") ? Map.of() : table);
  }

  private static <T> T standIn(Class<T> type, InvocationHandler answers) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, answers));
  }

  public static List<byte[]> seeds() {
    return FuzzedInput.texts(
        "recording?recording=fleet/a&entity=/&index=frame&from=-9223372036854775807&to=9223372036854775807&open=/\n/arm&limit=5&level=INFO&text=start&page=1",
        "recording?recording=fleet/b&entity=/speed&index=time&from=2023-11-14T22:13:20Z&search=jo",
        "comparison?run=fleet/a&run=fleet/b&entity=/speed&index=elapsed&from=1us&to=1s",
        "table?name=stats&options=within=/a, contents=/b,c&page=2&reading=x",
        "runs?search=fleet \016a \017&sort=-duration&page=0");
  }
}
