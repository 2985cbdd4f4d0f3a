/** The subscriber that keeps event density per entity and timeline. */
@NullMarked
package dev.millrace.subscriber.histogram;

import org.jspecify.annotations.NullMarked;
