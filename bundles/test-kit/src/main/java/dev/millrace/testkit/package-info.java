/**
 * The contract suites for plug-ins. A plug-in's test extends {@link
 * dev.millrace.testkit.StrategyContract}, {@link dev.millrace.testkit.SubscriberContract} or {@link
 * dev.millrace.testkit.ConverterContract}, and runs in plain JUnit 5, without OSGi.
 */
@NullMarked
package dev.millrace.testkit;

import org.jspecify.annotations.NullMarked;
