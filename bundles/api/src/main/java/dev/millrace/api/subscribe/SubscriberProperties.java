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

  /** Sources wait while its queue is full, so it misses nothing. */
  String HOLD = "hold";

  /** When its queue is full it is reset and gets a snapshot, so it never slows a source. */
  String RESYNC = "resync";

  int DEFAULT_QUEUE_BYTES = 32 << 20;
  int DEFAULT_TIMEOUT_MILLIS = 10_000;

  /** What users call it and its table. */
  String name();

  /** The entities that it wants, as an {@link dev.millrace.chunk.EntityFilter}. Empty for all. */
  String entities() default "";

  /** The components that it wants, such as {@code Scalars:scalars}. Empty for all. */
  String[] components() default {};

  /**
   * Whether {@link StoreSubscriber#onEvents} may be called by several threads at once. It then gets
   * each chunk once per timeline, and the events of one entity and timeline one call at a time, in
   * order. The other methods are still called alone.
   */
  boolean partitioned() default false;

  /** {@link #HOLD} or {@link #RESYNC}. */
  String when_behind() default HOLD;

  /** The memory that the events in its queue may take. */
  int queue_bytes() default DEFAULT_QUEUE_BYTES;

  /** How long one call may take. */
  int timeout_millis() default DEFAULT_TIMEOUT_MILLIS;
}
