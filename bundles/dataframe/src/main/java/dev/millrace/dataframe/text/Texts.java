package dev.millrace.dataframe.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.ingest.ByteSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds out how a text file is encoded: UTF-8 or UTF-16, with a BOM or without, or else
 * Windows-1252.
 */
public final class Texts {
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  private Texts() {}

  /** Null unless it is UTF-16, which without a BOM shows by the zeros of its ASCII. */
  private static @Nullable Charset wide(ByteBuffer head) {
    int first = head.remaining() < 2 ? 0 : head.get(head.position()) & 0xFF;
    int second = head.remaining() < 2 ? 0 : head.get(head.position() + 1) & 0xFF;
    return (first == 0xFF && second == 0xFE) || (first != 0 && second == 0)
        ? StandardCharsets.UTF_16LE
        : (first == 0xFE && second == 0xFF) || (first == 0 && second != 0)
            ? StandardCharsets.UTF_16BE
            : null;
  }

  /** The start of a file, decoded well enough to tell its format; null if it is not text. */
  public static @Nullable String preview(ByteBuffer head) {
    String text = Objects.requireNonNullElse(wide(head), UTF_8).decode(head.duplicate()).toString();
    return text.chars().anyMatch(c -> c < '\t' || (c > '\r' && c < 0x1A))
        ? null
        : text.replaceFirst("^\uFEFF", "");
  }

  /**
   * Finds the encoding. This may read all of the file, since one late byte can show that it is not
   * UTF-8.
   *
   * @param notes told if the file is UTF-8 with some damaged characters
   */
  public static Charset encoding(ByteSource bytes, Consumer<String> notes) throws IOException {
    Charset wide = wide(ByteBuffer.wrap(bytes.stream(0).readNBytes(2)));
    if (wide != null) {
      return wide;
    }
    long sound = 0;
    long broken = 0;
    try (Reader text = new InputStreamReader(bytes.stream(0), UTF_8)) {
      char[] buffer = new char[1 << 16];
      for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
        for (int i = 0; i < count; i++) {
          sound += buffer[i] > 0x7F && buffer[i] != '\uFFFD' ? 1 : 0;
          broken += buffer[i] == '\uFFFD' ? 1 : 0;
        }
      }
    }
    if (broken == 0 || isUtf8(bytes)) {
      return UTF_8;
    } else if (broken > sound) {
      return WINDOWS;
    }
    notes.accept(
        "it is UTF-8, but for " + broken + " damaged characters, which are read as U+FFFD");
    return UTF_8;
  }

  private static boolean isUtf8(ByteSource bytes) throws IOException {
    try (Reader strict = new InputStreamReader(bytes.stream(0), UTF_8.newDecoder())) {
      strict.transferTo(Writer.nullWriter());
      return true;
    } catch (CharacterCodingException notUtf8) {
      return false;
    }
  }

  /** Reads the text from its start, without any byte order mark. */
  public static BufferedReader open(ByteSource bytes, Charset encoding) throws IOException {
    boolean bom = Arrays.equals(bytes.stream(0).readNBytes(3), "\uFEFF".getBytes(UTF_8));
    BufferedReader text =
        new BufferedReader(new InputStreamReader(bytes.stream(bom ? 3 : 0), encoding), 1 << 16);
    text.mark(1);
    if (text.read() != '\uFEFF') {
      text.reset();
    }
    return text;
  }
}
