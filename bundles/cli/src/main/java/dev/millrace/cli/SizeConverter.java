package dev.millrace.cli;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads an option such as 2MB. */
final class SizeConverter implements CommandLine.ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    return parse(text);
  }

  /** Reads {@code 4096}, {@code 2MB} or {@code 384KiB}. */
  static long parse(String text) {
    Matcher size =
        Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([kmgt])(i?))?b?", Pattern.CASE_INSENSITIVE)
            .matcher(text.strip());
    if (!size.matches()) {
      throw new CommandLine.TypeConversionException(
          "'" + text + "' is not a size such as 4096, 2MB or 384KiB");
    }
    int power =
        size.group(2) == null ? 0 : 1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT));
    double unit = power > 0 && size.group(3).isEmpty() ? 1000 : 1024;
    return (long) (Double.parseDouble(size.group(1)) * Math.pow(unit, power));
  }
}
