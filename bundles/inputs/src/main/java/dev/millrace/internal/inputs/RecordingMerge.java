package dev.millrace.internal.inputs;

import dev.millrace.api.store.Message;
import dev.millrace.api.store.StoreId;
import dev.millrace.chunk.Timeline;
import dev.millrace.dataframe.ConversionException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Moves the messages of many recordings into one. Blueprints stay stores of their own, and move to
 * the new recording's application, since that is where a viewer looks for them.
 */
public final class RecordingMerge {
  /** A timeline, and the recording in which it was first seen. */
  private record Origin(Timeline timeline, StoreId recording) {}

  private final StoreId target;
  private final Map<String, Origin> timelines = new HashMap<>();

  /** Starts a merge into a recording that may already have some timelines. */
  public RecordingMerge(StoreId target, List<Timeline> known) {
    this.target = target;
    known.forEach(timeline -> timelines.put(timeline.name(), new Origin(timeline, target)));
  }

  /** The timelines that the merged recording has so far. */
  public List<Timeline> timelines() {
    return timelines.values().stream().map(Origin::timeline).toList();
  }

  /**
   * The same message, for the merged recording.
   *
   * @param input what messages call its file
   * @throws ConversionException if two recordings have a timeline of one name and different types
   */
  public Message move(Message message, String input) {
    StoreId from = message.store();
    StoreId to =
        from.isBlueprint()
            ? new StoreId(from.kind(), target.applicationId(), from.recordingId())
            : target;
    if (message instanceof Message.AddChunk add) {
      if (!from.isBlueprint()) {
        add.chunk().schema().timelines().forEach(timeline -> requireFitting(timeline, from, input));
      }
      return new Message.AddChunk(to, add.chunk());
    } else if (message instanceof Message.SetStoreInfo info) {
      return new Message.SetStoreInfo(to, info.rowId(), info.source());
    } else if (message instanceof Message.ActivateBlueprint command) {
      return new Message.ActivateBlueprint(to, command.makeActive(), command.makeDefault());
    }
    throw new IllegalArgumentException(message + " has no form in a file");
  }

  private void requireFitting(Timeline timeline, StoreId recording, String input) {
    Origin first =
        timelines.computeIfAbsent(timeline.name(), unused -> new Origin(timeline, recording));
    if (!first.timeline.equals(timeline) && !first.recording.equals(recording)) {
      throw new ConversionException(
          input,
          "its timeline '%s' is a %s, and that of %s is a %s, so they cannot be one recording; `millrace optimize` keeps both in one file"
              .formatted(timeline.name(), timeline.type(), first.recording, first.timeline.type()));
    }
  }
}
