package dev.millrace.cli;

import java.util.stream.Stream;
import org.apache.felix.service.command.Converter;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;

/**
 * Lets Gogo's commands, such as {@code update}, take a bundle by its number or its symbolic name.
 */
record BundleConverter(BundleContext context) implements Converter {
  @Override
  public @Nullable Object convert(Class<?> wanted, Object value) {
    String name = value.toString();
    return wanted != Bundle.class
        ? null
        : Stream.of(context.getBundles())
            .filter(
                bundle ->
                    name.equals(bundle.getSymbolicName())
                        || name.equals(Long.toString(bundle.getBundleId())))
            .findFirst()
            .orElse(null);
  }

  @Override
  public @Nullable CharSequence format(Object value, int level, Converter others) {
    return null;
  }
}
