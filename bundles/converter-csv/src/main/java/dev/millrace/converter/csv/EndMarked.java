package dev.millrace.converter.csv;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;

/** Text with one more line, which is a record by itself unless a quote was left open. */
final class EndMarked extends Reader {
  /** No text has this character, which Unicode leaves unassigned. */
  static final String MARK = "\uFFFF";

  private final Reader text;
  private final Reader end = new StringReader("\n" + MARK);

  EndMarked(Reader text) {
    this.text = text;
  }

  @Override
  public int read(char[] target, int at, int length) throws IOException {
    int count = text.read(target, at, length);
    return count >= 0 ? count : end.read(target, at, length);
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
