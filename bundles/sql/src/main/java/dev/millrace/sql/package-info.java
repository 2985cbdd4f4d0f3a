/**
 * SQL over recordings. DuckDB runs it in this process, and gets its rows through the Arrow C Data
 * Interface.
 */
@NullMarked
package dev.millrace.sql;

import org.jspecify.annotations.NullMarked;
