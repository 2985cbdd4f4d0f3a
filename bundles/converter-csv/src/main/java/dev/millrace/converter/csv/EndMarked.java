package dev.millrace.converter.csv;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;

/**
 * Adds a last line with a mark to a text. The CSV parser returns that mark as a row of its own
 * unless a quote was left open, which is how an open quote is detected.
 */
final class EndMarked extends Reader {
  /** No text has this character, which Unicode leaves unassigned. */
  static final char MARK = '\uFFFF';

  private final Reader text;
  private final boolean tabsAreSpaces;
  private final Reader end = new StringReader("\n" + MARK);
  private char last = '\n';

  EndMarked(Reader text, boolean tabsAreSpaces) {
    this.text = text;
    this.tabsAreSpaces = tabsAreSpaces;
  }

  @Override
  public int read(char[] target, int at, int length) throws IOException {
    int count = text.read(target, at, length);
    for (int i = at; tabsAreSpaces && i < at + count; i++) {
      target[i] = target[i] == '\t' ? ' ' : target[i];
    }
    int filled = at + count;
    // A power cut may leave zeros behind the text, and DOS ends a file with a mark of its own.
    while (filled > at
        && (target[filled - 1] == 0 || target[filled - 1] == 0x1A || target[filled - 1] == ' ')) {
      filled--;
    }
    last = filled > at ? target[filled - 1] : last;
    return count >= 0 ? count : end.read(target, at, length);
  }

  /** Whether the text so far ends in an end of line. */
  boolean endsLine() {
    return last == '\n' || last == '\r';
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
