package dev.millrace.itests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.read.Reading;
import dev.millrace.api.read.Recordings;
import dev.millrace.api.store.StoreId;
import dev.millrace.api.table.TextHints;
import dev.millrace.chunk.ChunkLimits;
import dev.millrace.chunk.EntityFilter;
import dev.millrace.chunk.EntityPath;
import dev.millrace.chunk.TimeType;
import dev.millrace.chunk.error.MalformedDataException;
import dev.millrace.chunk.text.TimeText;
import dev.millrace.dataframe.text.Dates;
import dev.millrace.internal.hub.RecordingChoice;
import dev.millrace.internal.hub.Selection;
import dev.millrace.internal.query.Chooser;
import dev.millrace.internal.query.Excerpt;
import dev.millrace.internal.query.Tags;
import dev.millrace.internal.transport.JsonCodec;
import dev.millrace.internal.transport.Methods;
import java.util.List;

/** The fuzz targets for paths, times, and the JSON with which commands ask a hub. */
final class FuzzedText {
  private FuzzedText() {}

  static void path(byte[] input) {
    EntityPath path = EntityPath.parse(new String(input, UTF_8));
    EntityPath half = EntityPath.parse(new String(input, 0, input.length / 2, UTF_8));
    if (!EntityPath.parse(path.toString()).equals(path)
        || !EntityPath.of(path.parts()).equals(path)
        || Integer.signum(path.compareTo(half)) != -Integer.signum(half.compareTo(path))
        || (path.compareTo(half) == 0) != path.equals(half)
        || !path.child("x").isWithin(path)) {
      throw new AssertionError("path " + path + " is inconsistent");
    }
  }

  static void filter(byte[] input) {
    String text = new String(input, UTF_8);
    EntityFilter filter = EntityFilter.parse(text);
    for (String word : text.split("[ +*-]", 8)) {
      EntityPath path = EntityPath.parse(word);
      if (filter.matches(path) && !filter.reachesInto(path)) {
        throw new AssertionError("it matches " + path + ", and does not reach it");
      }
    }
  }

  static List<byte[]> paths() {
    return FuzzedInput.texts(
        "/a/b",
        "a\\ b/\\u{1F600}/10",
        "/world/** - /world/car + /__properties/**",
        "//\\\\/\\n",
        "-a/**\n+ $origin");
  }

  /** One text, read as a date in a table, as an age, and as a time of each type. */
  static void time(byte[] input) {
    String text = FuzzedInput.text(input);
    boolean taken =
        Fuzz.run(
            unused ->
                Chooser.ids(
                    new RecordingChoice(List.of(), List.of(), text, null),
                    FuzzedInput.recordings()),
            input);
    for (TextHints.DateOrder order : TextHints.DateOrder.values()) {
      taken |= Dates.parse(text, order) != Dates.NONE;
    }
    for (TimeType type : TimeType.values()) {
      long[] time = {0};
      if (Fuzz.run(unused -> time[0] = TimeText.parse(type, text), input)) {
        taken = true;
        String written = TimeText.format(type, time[0]);
        if (!Fuzz.run(unused -> time[0] -= TimeText.parse(type, written), input) || time[0] != 0) {
          throw new AssertionError(written + " does not read back as the same time");
        }
      }
    }
    if (!taken) {
      throw new MalformedDataException("no time");
    }
  }

  static List<byte[]> times() {
    return FuzzedInput.texts(
        "#120",
        "-1.5e3ms",
        "1m30s",
        "2w",
        "7d",
        "1_000",
        "9223372036854775807",
        "-9223372036854775808ns",
        "2024-02-29T12:30:00.123456789+02:00",
        "2262-04-11 23:47:16 UTC",
        "1677-09-21T00:12:44Z",
        "01/02/2024 3:04:05 PM",
        "29-Feb-2024 12:30:00",
        "Thu, 29 Feb 2024 12:30:00 GMT",
        "\0161\017s");
  }

  /** The body of an export, which is also read as those of a list and of a tagging. */
  static void adminRequest(byte[] input) {
    byte[] json = FuzzedInput.stretched(input);
    Recordings recordings = FuzzedInput.recordings();
    boolean lists =
        Fuzz.run(
            unused -> Chooser.list(JsonCodec.read(json, RecordingChoice.class), recordings), input);
    boolean tags =
        Fuzz.run(
            unused -> {
              Methods.Tagging tagging = JsonCodec.read(json, Methods.Tagging.class);
              try (Reading first = recordings.open(recordings.ids().get(0))) {
                Tags.messages(first, tagging.properties());
              }
            },
            input);
    if (!lists && !tags) {
      Excerpt excerpt = new Excerpt(JsonCodec.read(json, Selection.class), ChunkLimits.DEFAULT);
      for (StoreId id : excerpt.choose(recordings)) {
        try (Reading recording = recordings.open(id)) {
          excerpt.copy(recording, message -> {});
        }
      }
    }
  }

  static List<byte[]> adminRequests() {
    return FuzzedInput.json(
        "{'names':['fleet/*','a'],'properties':['robot.name=ra','laps=3.0'],'since':'2025-01-01','until':'1h'}",
        "{'recordings':['fleet/a'],'properties':['name=x','robot.name=1','a.b.c=-1.5','ok=true']}",
        "{'choice':{'names':['a'],'properties':[]},'contents':['/speed/**'],'index':'frame','span':{'from':'+1','to':'2'}}",
        "{'choice':{'names':[],'properties':[]},'contents':[],'index':'elapsed','span':{'around':'1us','window':'2s'}}");
  }
}
