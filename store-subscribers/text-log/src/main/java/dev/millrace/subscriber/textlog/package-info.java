/** The subscriber that keeps each recording's latest lines of text. */
@NullMarked
package dev.millrace.subscriber.textlog;

import org.jspecify.annotations.NullMarked;
