/** A chunk as an Arrow record batch, by Rerun's conventions (which it calls Sorbet). */
@NullMarked
package dev.millrace.rrd.sorbet;

import org.jspecify.annotations.NullMarked;
