/**
 * The contract suites for plug-ins. A plug-in's test extends {@link
 * dev.millrace.testkit.StrategyContract}, {@link dev.millrace.testkit.SubscriberContract}, {@link
 * dev.millrace.testkit.ConverterContract} or {@link dev.millrace.testkit.ImporterContract}, and
 * runs in plain JUnit 5, without OSGi.
 */
@NullMarked
package dev.millrace.testkit;

import org.jspecify.annotations.NullMarked;
