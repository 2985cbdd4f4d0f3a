package dev.millrace.itests.tentimes;

/** What one use of a feature cost, summed over the product's processes that took part. */
public record Cost(double cpuSeconds, double wallSeconds, double peakMegabytes) {}
