package dev.millrace.ingest;

import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/**
 * Reports the pipeline's stages to Java Flight Recorder. The event class is not loaded until Flight
 * Recorder is in use, which keeps start-up quick.
 */
public final class Profiling {
  /** One stage's work on one batch. */
  public interface Span extends AutoCloseable {
    default void count(int items) {}

    @Override
    void close();
  }

  private static final boolean AVAILABLE = ModuleLayer.boot().findModule("jdk.jfr").isPresent();
  private static final Span NONE =
      new Span() {
        @Override
        public void close() {}
      };

  private Profiling() {}

  public static Span begin(String stage, String subscriber) {
    return AVAILABLE && FlightRecorder.isInitialized() ? StageEvent.start(stage, subscriber) : NONE;
  }

  @Name("millrace.Stage")
  @Label("Ingestion Stage")
  @Category("Millrace")
  @StackTrace(false)
  static final class StageEvent extends Event implements Span {
    @Label("Stage")
    String stage = "";

    @Label("Subscriber")
    String subscriber = "";

    @Label("Messages or Events")
    int items;

    static Span start(String stage, String subscriber) {
      StageEvent event = new StageEvent();
      event.stage = stage;
      event.subscriber = subscriber;
      event.begin();
      return event;
    }

    @Override
    public void count(int count) {
      items = count;
    }

    @Override
    public void close() {
      commit();
    }
  }
}
