package dev.millrace.itests;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs the commands on a page of the manual, as one script in a folder. */
public final class Manual {
  /**
   * A reader starts a hub in another terminal. Here it goes on in the background, until the script
   * ends.
   */
  private static final String PREAMBLE =
      """
      set -eu
      cd "$1"
      export MAVEN_OPTS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'
      hubs=()
      trap 'for hub in "${hubs[@]}"; do kill "$hub" && wait "$hub" || true; done' EXIT
      millrace() {
        [[ $1 == serve ]] || { "$0" "$@"; return; }
        : >hub.${#hubs[@]}.log
        "$0" "$@" --console-port 0 >hub.${#hubs[@]}.log 2>&1 &
        until grep -q 'To view' hub.${#hubs[@]}.log; do kill -0 $! || { cat hub.*.log; exit 1; }; sleep 0.1; done
        hubs+=($!)
      }
      """;

  private Manual() {}

  /**
   * Returns what the commands print. Those that need root or a screen are left out, and every hub
   * stays on loopback, on a free port.
   */
  public static String run(String page, Path folder) throws IOException {
    String script =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs", page)))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining())
            .replaceAll("(?m)^(sudo|rerun|REDAP_TOKEN=\\S+ rerun) .*\n", "")
            .replaceAll("(?m)^millrace open .*", "$0 --no-viewer")
            .replace("0.0.0.0", "127.0.0.1")
            .replace("hub.example.com", "localhost");
    // The pages name the port in each command, or rely on Rerun's own, which a test must not take.
    script = script.replaceAll("(?m)^millrace serve (?!.*--(port|config))", "$0--port 9876 ");
    for (String port : List.of("9876", "9877", "9878")) {
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        script = script.replaceAll("\\b" + port + "\\b", Integer.toString(free.getLocalPort()));
      }
    }
    return Run.shell(PREAMBLE + script, folder).ok();
  }
}
