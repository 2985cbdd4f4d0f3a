/** The subscriber that keeps statistics and a downsample per series. */
@NullMarked
package dev.millrace.subscriber.scalars;

import org.jspecify.annotations.NullMarked;
