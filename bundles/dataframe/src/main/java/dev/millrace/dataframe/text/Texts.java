package dev.millrace.dataframe.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.CharsetDetector;
import com.ibm.icu.text.CharsetMatch;
import dev.millrace.api.ingest.ByteSource;
import dev.millrace.chunk.arrow.Utf8;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a file's bytes into text. The ICU library detects UTF-8, UTF-16 and UTF-32. Any other file
 * is read as Windows-1252.
 */
public final class Texts {
  /** ICU gives an encoding this confidence, out of 100, if nothing speaks for it or against it. */
  private static final int NO_EVIDENCE = 10;

  private Texts() {}

  private static Charset encoding(byte[] sample) {
    return Charset.forName(
        Stream.of(new CharsetDetector().setText(sample).detectAll())
            .filter(
                match -> match.getName().startsWith("UTF") && match.getConfidence() > NO_EVIDENCE)
            .map(CharsetMatch::getName)
            .findFirst()
            .orElse("windows-1252"));
  }

  /** The start of a file, decoded well enough to tell its format; null if it is not text. */
  public static @Nullable String preview(ByteBuffer head) {
    byte[] sample = new byte[Math.min(head.remaining(), 256)];
    head.duplicate().get(sample);
    String text = encoding(sample).decode(head.duplicate()).toString();
    int end = text.length();
    // A file that was being written when the power went may end in zeros.
    while (end > 0 && text.charAt(end - 1) == 0) {
      end--;
    }
    for (int i = 0; i < end; i++) {
      if (text.charAt(i) < '\t' || (text.charAt(i) > '\r' && text.charAt(i) < 0x1A)) {
        return null;
      }
    }
    return text.substring(text.startsWith("\uFEFF") ? 1 : 0, end);
  }

  /**
   * Finds a file's encoding. Only bytes outside ASCII reveal it, so this reads up to the first of
   * those, which may mean the whole file.
   *
   * @param notes receives a note if the text found there has damaged characters
   */
  public static Charset encoding(ByteSource bytes, Consumer<String> notes) throws IOException {
    InputStream in = bytes.stream(0);
    byte[] block = new byte[1 << 16];
    long position = 0;
    int plain = in.readNBytes(block, 0, 32);
    // The first bytes are always shown, since UTF-16 has ASCII's bytes with zeros between them.
    byte[] start = Arrays.copyOf(block, plain);
    for (int count = plain; count > 0; count = in.readNBytes(block, 0, block.length)) {
      plain = Utf8.skipAscii(block, 0, count);
      position += plain;
      if (plain < count) {
        break;
      }
    }
    ByteArrayOutputStream sample = new ByteArrayOutputStream();
    sample.writeBytes(start);
    sample.writeBytes(bytes.stream(Math.max(start.length, position)).readNBytes(8000));
    Charset encoding = encoding(sample.toByteArray());
    if (encoding.equals(UTF_8)
        && sample.toString(UTF_8).replaceFirst("\uFFFD$", "").contains("\uFFFD")) {
      notes.accept("it is UTF-8 with damaged characters, which are read as U+FFFD");
    }
    return encoding;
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
