/** Takes batches to the sinks, each on a thread of its own. */
@NullMarked
package dev.millrace.sdk.delivery;

import org.jspecify.annotations.NullMarked;
