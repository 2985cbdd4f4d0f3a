package dev.millrace.cli.scaffold;

import java.util.Locale;

/** The kinds of plug-in for which there is a project template. */
public enum PluginKind {
  SUBSCRIBER,
  STRATEGY,
  CONVERTER,
  IMPORTER;

  /** The word that users type, which also names the template's directory. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
