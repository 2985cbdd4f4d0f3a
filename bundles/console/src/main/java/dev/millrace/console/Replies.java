package dev.millrace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.TypeFactory;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Whole answers, as text or JSON. */
final class Replies {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          // The shared factory would keep this bundle's classes after an update.
          .typeFactory(TypeFactory.createDefaultInstance())
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .build();

  private Replies() {}

  static void text(HttpServletResponse response, int status, String line) throws IOException {
    bytes(response, status, "text/plain; charset=utf-8", (line + "\n").getBytes(UTF_8));
  }

  static void json(HttpServletResponse response, Object value) throws IOException {
    bytes(response, 200, "application/json", JSON.writeValueAsBytes(value));
  }

  static void bytes(HttpServletResponse response, int status, String type, byte[] body)
      throws IOException {
    response.setStatus(status);
    response.setContentType(type);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }
}
