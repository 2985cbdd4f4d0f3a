/** The subscriber text-log. */
@NullMarked
package dev.millrace.subscriber.textlog;

import org.jspecify.annotations.NullMarked;
