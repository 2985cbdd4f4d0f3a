package dev.millrace.api.store;

import dev.millrace.chunk.error.MillraceException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Something is wrong with an input. The message names the input, the place and the cause. */
public final class InputException extends MillraceException {
  private final long offset;
  private final long lostBytes;
  private boolean inRow;

  /** Reports a problem with the input as a whole. */
  public InputException(String input, String cause) {
    super(input + ": " + cause);
    this.offset = -1;
    this.lostBytes = 0;
  }

  /** Reports a problem with the {@code lostBytes} bytes that begin at {@code offset}. */
  public InputException(String input, long offset, long lostBytes, String cause) {
    super(input + ": at byte " + offset + ": " + cause);
    this.offset = offset;
    this.lostBytes = lostBytes;
  }

  private InputException(String message, long lostBytes) {
    super(message);
    this.offset = -1;
    this.lostBytes = lostBytes;
  }

  /** Reports a problem with one of a sender's messages, which are counted from 1. */
  public static InputException inMessage(String sender, long number, long bytes, String cause) {
    return new InputException(sender + ": message " + number + ": " + cause, bytes);
  }

  /**
   * Reports a problem with one row of a table, whose other rows can still be used. {@code place}
   * names the row by its line or its number.
   */
  public static InputException inRow(String table, String place, String cause) {
    InputException problem = new InputException(table, place + ": " + cause);
    problem.inRow = true;
    return problem;
  }

  /** Whether the problem is confined to one row of a table, which a reader may skip. */
  public boolean isInRow() {
    return inRow;
  }

  /** Says in plain words why a file could not be read or written. */
  public static String describe(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    String reason =
        failure instanceof FileSystemException system ? system.getReason() : failure.getMessage();
    return reason == null ? failure.getClass().getSimpleName() : reason;
  }

  /**
   * The position of the problem, in bytes from the start of the input; -1 if the problem has no
   * such position.
   */
  public long offset() {
    return offset;
  }

  /** How many bytes of the input could not be used. */
  public long lostBytes() {
    return lostBytes;
  }
}
