package dev.millrace.sdk;

/** {@link Marks} that may have a text each. */
public abstract class LabelledMarks<T extends LabelledMarks<T>> extends Marks<T> {
  LabelledMarks() {}

  public T labels(String... labels) {
    return set("labels", labels);
  }

  public T showLabels(boolean shown) {
    return one("show_labels", shown);
  }
}
