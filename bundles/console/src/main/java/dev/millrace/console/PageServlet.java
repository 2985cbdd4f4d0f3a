package dev.millrace.console;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page, and its scripts and styles, from the bundle. */
final class PageServlet extends HttpServlet {
  private static final Pattern FILE =
      Pattern.compile("/(?:uplot/|preact/)?\\w+(?:\\.\\w+)?\\.(html|js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  static boolean isPage(String path) {
    return path.equals("/") || FILE.matcher(path).matches();
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Matcher file =
        FILE.matcher(request.getRequestURI().equals("/") ? "/index.html" : request.getRequestURI());
    try (InputStream content =
        file.matches() ? PageServlet.class.getResourceAsStream("/web" + file.group()) : null) {
      if (content == null) {
        Replies.text(response, 404, "There is no such page.");
      } else {
        Replies.bytes(
            response, 200, TYPES.get(file.group(1)) + "; charset=utf-8", content.readAllBytes());
      }
    }
  }
}
