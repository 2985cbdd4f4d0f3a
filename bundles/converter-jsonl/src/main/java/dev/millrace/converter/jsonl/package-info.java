/** The converter for JSON Lines. */
@NullMarked
package dev.millrace.converter.jsonl;

import org.jspecify.annotations.NullMarked;
