package dev.millrace.sdk;

/** {@link Marks} that can each have a text label. */
public abstract class LabelledMarks<T extends LabelledMarks<T>> extends Marks<T> {
  LabelledMarks() {}

  /** Sets a label for each mark. */
  public T labels(String... labels) {
    return set("labels", labels);
  }

  /** Sets whether the viewer shows the labels. */
  public T showLabels(boolean shown) {
    return one("show_labels", shown);
  }
}
