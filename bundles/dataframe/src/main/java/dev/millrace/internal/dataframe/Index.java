package dev.millrace.internal.dataframe;

import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.Timeline;
import dev.millrace.chunk.arrow.Column;
import dev.millrace.chunk.arrow.Field;
import dev.millrace.chunk.arrow.TypeKind;
import dev.millrace.chunk.arrow.Values;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.dataframe.ConversionOptions;
import dev.millrace.dataframe.text.ColumnNames;
import java.time.DateTimeException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One column, or the sum of two, that becomes a timeline. Any thread may read with it, unless it
 * has a {@link Clock}.
 */
final class Index {
  /** Stands for a null, since no timeline holds it. */
  static final long NONE = Long.MIN_VALUE;

  final Timeline timeline;

  /** The columns whose times are added up. It is empty if the timeline numbers the rows. */
  final List<TimeValues> parts;

  final @Nullable Clock clock;
  private final Columns columns;
  private final long offset;

  private Index(
      Timeline timeline,
      Columns columns,
      List<TimeValues> parts,
      @Nullable Clock clock,
      long offset) {
    this.timeline = timeline;
    this.columns = columns;
    this.parts = parts;
    this.clock = clock;
    this.offset = timeline.type() == TimeType.SEQUENCE ? 0 : offset;
  }

  static Index ofRows(String name, Columns columns) {
    return new Index(Timeline.sequence(name), columns, List.of(), null, 0);
  }

  /** The index of a column that Rerun's metadata marks as a timeline. */
  static Index declared(String name, Columns columns, TimeGuess guess, ConversionOptions options) {
    TimeValues values = guess.declared();
    return new Index(
        new Timeline(name, values.type()),
        columns,
        List.of(values),
        null,
        options.timeOffset().toNanos());
  }

  /** The index of the columns that a user has named. It marks those columns as taken. */
  static Index chosen(
      IndexText text, Columns columns, @Nullable List<Column> first, ConversionOptions options) {
    if (text.timeline().isEmpty()) {
      throw columns.misuse("‹index› gives the timeline an empty name");
    }
    List<TimeGuess> guesses =
        text.columns().stream()
            .map(name -> new TimeGuess(columns, columns.take(name, "‹index›"), first))
            .toList();
    TimeGuess main = guesses.get(0);
    TimeGuess last = guesses.get(guesses.size() - 1);
    List<TimeValues> parts =
        guesses.stream()
            .map(guess -> guess.chosen(guess.equals(last) ? text.unit() : null))
            .toList();
    if (parts.size() > 1
        && (parts.get(0).type() == TimeType.SEQUENCE || parts.get(1).type() != TimeType.DURATION)) {
      throw columns.misuse(
          "‹index› "
              + String.join("+", text.columns())
              + " needs a date or a time first, and then a time of day or a number with a unit");
    }
    Clock clock =
        options.zone() != null && main.isLocal(parts.get(0))
            ? new LocalClock(options.zone())
            : null;
    if (parts.size() == 1 && text.unit() == IndexUnit.ROLLOVER) {
      clock = new Midnights(null);
    } else if (parts.size() == 1 && text.unit() == null) {
      clock = main.isTimeOfDay() ? new Midnights(adviceOnMidnight(main, columns, first)) : clock;
      Optional<String> time =
          main.isDay() ? partner(columns, first, TimeGuess::isTimeOfDay) : Optional.empty();
      if (time.isPresent()) {
        throw columns.misuse(
            "column '"
                + main.field.name()
                + "' has only days, and '"
                + time.get()
                + "' has the time of day; say ‹index› "
                + main.field.name()
                + "+"
                + time.get()
                + ", or ‹index› "
                + main.field.name()
                + ":days for the days alone");
      }
    }
    return new Index(
        new Timeline(text.timeline(), parts.get(0).type()),
        columns,
        parts,
        clock,
        options.timeOffset().toNanos());
  }

  private static String adviceOnMidnight(
      TimeGuess time, Columns columns, @Nullable List<Column> first) {
    String name = time.field.name();
    return partner(columns, first, TimeGuess::isDay)
            .map(day -> "say ‹index› " + day + "+" + name + " to add the date")
            .orElse("say ‹index› " + name + ":rollover to count on into the next day")
        + ", or ‹index› "
        + name
        + ":s to keep the time of day";
  }

  private static Optional<String> partner(
      Columns columns, @Nullable List<Column> first, Predicate<TimeGuess> fits) {
    return columns.left().stream()
        .filter(
            column ->
                columns.fields.get(column).type().children().isEmpty()
                    && looksLikeTime(columns.fields.get(column)))
        .map(column -> new TimeGuess(columns, column, first))
        .filter(fits)
        .map(guess -> guess.field.name())
        .findFirst();
  }

  String name() {
    return parts.stream()
        .map(part -> columns.fields.get(part.column()).name())
        .collect(Collectors.joining("+"));
  }

  /**
   * Reads some rows of a batch. A bad one gets {@link #NONE}.
   *
   * @param batchStart the number of the table's rows before the batch
   * @throws MalformedDataException if the table is ambiguous
   */
  long[] read(
      List<Column> batch, long batchStart, int from, int to, Consumer<RowException> badRows) {
    long[] times = read(parts.get(0), batch, batchStart, from, to, badRows);
    long[] added =
        parts.size() == 1 ? null : read(parts.get(1), batch, batchStart, from, to, badRows);
    for (int i = 0; i < times.length && (added != null || clock != null || offset != 0); i++) {
      long time = times[i];
      times[i] = NONE;
      try {
        if (time != NONE && (added == null || added[i] != NONE)) {
          time = added == null ? time : Math.addExact(time, added[i]);
          times[i] =
              Math.addExact(
                  clock == null ? time : clock.adjust(time, batchStart + from + i + 1), offset);
        }
      } catch (ArithmeticException | DateTimeException e) {
        badRows.accept(
            new RowException(
                from + i,
                "column '"
                    + name()
                    + "': "
                    + (e instanceof DateTimeException
                        ? e.getMessage()
                        : "the time is beyond what a timeline holds")));
      }
    }
    return times;
  }

  private long[] read(
      TimeValues part,
      List<Column> batch,
      long batchStart,
      int from,
      int to,
      Consumer<RowException> badRows) {
    long[] times = new long[to - from];
    Column values = batch.get(part.column());
    if (part.readPlain(values, from, times)) {
      return times;
    }
    String name = columns.fields.get(part.column()).name();
    for (int row = from; row < to; row++) {
      Column.Slot slot = values.resolve(row);
      times[row - from] = NONE;
      try {
        times[row - from] =
            slot == null || isNaN(slot) ? NONE : part.read(slot.column(), slot.index());
      } catch (MalformedDataException e) {
        badRows.accept(new RowException(row, "column '" + name + "': " + e.getMessage()));
      } catch (ArithmeticException e) {
        badRows.accept(
            new RowException(
                row,
                "column '"
                    + name
                    + "': "
                    + Values.get(values, row)
                    + " is beyond what a timeline holds; if its unit is another, say so, as in ‹index› "
                    + name
                    + ":ms"));
      }
      if (row > from
          && times[row - from] == times[row - from - 1]
          && times[row - from] != NONE
          && isStep(part, values, row)) {
        throw new MalformedDataException(
            "row "
                + (batchStart + row + 1)
                + ": the steps of column '"
                + name
                + "' are below a nanosecond, which a timeline cannot tell apart; leave out ‹index› to number the rows instead");
      }
    }
    return times;
  }

  /** Whether a number differs from the one before it by more than floats do through rounding. */
  private static boolean isStep(TimeValues part, Column values, int row) {
    if (!(Values.get(values, row) instanceof Number now
            && Values.get(values, row - 1) instanceof Number before)
        || part.isSerial()) {
      return false;
    }
    double step = Math.abs(now.doubleValue() - before.doubleValue());
    return step * part.nanos() > 1e-6 && step > 1e-12 * Math.abs(now.doubleValue());
  }

  /** NaN counts as null, because pandas writes a missing number so. */
  private static boolean isNaN(Column.Slot slot) {
    return slot.column().type().kind().isFloat()
        && Double.isNaN(slot.column().getDouble(slot.index()));
  }

  /** Whether a column's name or type suggests that it was meant as a timeline. */
  static boolean looksLikeTime(Field field) {
    return Set.of(
                TypeKind.TIMESTAMP,
                TypeKind.DATE32,
                TypeKind.DATE64,
                TypeKind.DURATION,
                TypeKind.TIME)
            .contains(field.type().kind())
        || ColumnNames.isTime(field.name())
        || ColumnNames.words(field.name()).stream()
            .anyMatch(Set.of("frame", "step", "tick")::contains);
  }
}
