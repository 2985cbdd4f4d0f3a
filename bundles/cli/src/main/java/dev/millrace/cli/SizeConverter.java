package dev.millrace.cli;

import dev.millrace.cli.output.Units;
import picocli.CommandLine;

/** Reads an option such as 2MB. */
final class SizeConverter implements CommandLine.ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    return Units.parseBytes(text);
  }
}
