package dev.millrace.api.subscribe;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.osgi.service.component.annotations.ComponentPropertyType;

/**
 * Sets the service properties of a {@link StoreSubscriber} component. They are read when the
 * service is registered. Their keys are {@code subscriber.name}, {@code subscriber.when.behind} and
 * so on, and a configuration of the component overrides them.
 */
@ComponentPropertyType
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface SubscriberProperties {
  String PREFIX_ = "subscriber.";

  /**
   * Makes sources wait while the subscriber's queue is full, so that the subscriber misses nothing.
   */
  String HOLD = "hold";

  /**
   * Resets the subscriber when its queue is full, and then delivers everything that is stored. Such
   * a subscriber never slows a source.
   */
  String RESYNC = "resync";

  int DEFAULT_QUEUE_BYTES = 32 << 20;
  int DEFAULT_TIMEOUT_MILLIS = 10_000;

  /** The name by which users know the subscriber and its table. */
  String name();

  /**
   * The entities to receive, as the rules of an {@link dev.millrace.chunk.EntityFilter}. Empty
   * means all.
   */
  String entities() default "";

  /** The components to receive, such as {@code Scalars:scalars}. Empty means all. */
  String[] components() default {};

  /**
   * Whether {@link StoreSubscriber#onEvents} may be called by several threads at once. The
   * subscriber then receives each chunk once for each of the chunk's timelines. The events of one
   * entity and timeline still come in order, one call at a time. No other method is ever called
   * concurrently.
   */
  boolean partitioned() default false;

  /** What happens when the subscriber's queue is full: {@link #HOLD} or {@link #RESYNC}. */
  String when_behind() default HOLD;

  /** The memory that the events in the subscriber's queue may take. */
  int queue_bytes() default DEFAULT_QUEUE_BYTES;

  /** How long one call may take before the subscriber counts as failed. */
  int timeout_millis() default DEFAULT_TIMEOUT_MILLIS;
}
