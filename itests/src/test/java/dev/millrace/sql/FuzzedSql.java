package dev.millrace.sql;

import dev.millrace.itests.FuzzedInput;
import java.util.List;

/** The fuzz target for the scanning of SQL. It is in this package to reach the scanner. */
public final class FuzzedSql {
  private FuzzedSql() {}

  public static void words(byte[] input) {
    Words words = new Words(FuzzedInput.text(input));
    words.showsTables();
    words.readsCatalog();
    words.installs();
    words.canBePlanned();
  }

  public static List<byte[]> seeds() {
    return FuzzedInput.texts(
        "SELECT max(\"a\"\"b\"), 'it''s' FROM \"/motor/temp\" -- note\n/* more */ GROUP BY ALL;",
        "SHOW TABLES; FORCE INSTALL x; PIVOT t ON $tag$ text $tag$, $$ more $$",
        "SELECT '\016''\017'");
  }
}
