package dev.millrace.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chunk.text.Printable;
import dev.millrace.internal.bench.Result;
import dev.millrace.internal.bench.Workload;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Draws messages per second as bars, one panel per workload, in SVG. */
public final class Chart {
  private static final int ROW = 26;
  private static final int BARS = 420;
  private static final int MARGIN = 16;

  /** About the width of a character, since nothing here can measure text. */
  private static final int CHARACTER = 7;

  private Chart() {}

  /** Returns the number of bars. */
  public static int draw(List<Result> results, OutputStream out) throws IOException {
    int left =
        MARGIN
            + CHARACTER
                * results.stream().mapToInt(result -> label(result).length()).max().orElse(0);
    StringBuilder body = new StringBuilder();
    int y = MARGIN;
    for (Workload workload : results.stream().map(result -> result.workload).distinct().toList()) {
      List<Result> own =
          results.stream().filter(result -> result.workload.equals(workload)).toList();
      double top =
          own.stream().mapToDouble(result -> rate(result, result.fastest())).max().orElse(1);
      body.append(
          text(
              MARGIN,
              y,
              "font-weight=\"bold\"",
              workload.name() + ": messages per second, with the slowest and fastest run"));
      y += ROW + 4;
      for (Result result : own) {
        body.append(bar(result, left, y, BARS / Math.max(top, 1)));
        y += ROW;
      }
      y += MARGIN;
    }
    String svg =
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#222">
        <rect width="100%%" height="100%%" fill="#fff"/>
        %s</svg>
        """
            .formatted(left + BARS + 100, y, body);
    out.write(svg.getBytes(UTF_8));
    return results.size();
  }

  private static String label(Result result) {
    List<String> subscribers = result.setup.subscribers();
    return subscribers.isEmpty()
        ? result.setup.label()
        : result.setup.settings().strategy()
            + " + "
            + (subscribers.size() == 1
                ? subscribers.get(0)
                : Units.count(subscribers.size(), "subscriber"));
  }

  private static double rate(Result result, double seconds) {
    return (double) result.stats.messages() / seconds;
  }

  private static String bar(Result result, int left, int y, double scale) {
    long low = left + Math.round(scale * rate(result, result.slowest()));
    long high = left + Math.round(scale * rate(result, result.fastest()));
    double rate = rate(result, result.seconds());
    return text(left - 10, y, "text-anchor=\"end\"", label(result))
        + "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"18\" fill=\"%s\"/>\n"
            .formatted(
                left, y, Math.round(scale * rate), result.bare == null ? "#5b9bd5" : "#e9a55b")
        + "<path d=\"M%d %dv8m0 -4H%dm0 -4v8\" stroke=\"#222\" fill=\"none\"/>\n"
            .formatted(low, y + 5, high)
        + text(high + 8, y, "", Units.count(Math.round(rate)));
  }

  private static String text(long x, int y, String attributes, String content) {
    String safe =
        Printable.of(content).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return "<text x=\"%d\" y=\"%d\" %s>%s</text>\n".formatted(x, y + 14, attributes, safe);
  }
}
