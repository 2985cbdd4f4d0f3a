package dev.millrace.cli;

import dev.millrace.cli.output.Terminal;
import dev.millrace.internal.hub.HubClient;
import dev.millrace.internal.hub.HubClients;
import dev.millrace.internal.hub.HubException;
import dev.millrace.internal.journal.Backup;
import dev.millrace.internal.journal.Journals;
import dev.millrace.internal.text.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description =
        "Copy a running hub's recordings, tags and tables to a data directory. Later runs"
            + " copy only what is new, and remove what the hub has deleted.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  millrace backup " + HubClients.DEFAULT_URL + " /mnt/backup/hub",
      "  millrace verify /mnt/backup/hub"
    })
final class BackupCommand implements Subcommand {
  @Parameters(
      arity = "1..2",
      paramLabel = "[URL] DIR",
      hideParamSyntax = true,
      description =
          "URL is the hub to copy. Default: "
              + HubClients.DEFAULT_URL
              + ". DIR is the folder to copy it to, which must be new, empty, or an earlier"
              + " backup of the same hub.")
  List<String> words = List.of();

  @Mixin HubAccess access = new HubAccess();

  @Override
  public int run(Services services, Terminal terminal) throws IOException, InterruptedException {
    List<String> folders = HubAccess.names(words, "DIR");
    if (folders.size() > 1 || HubAccess.isUrl(folders.get(0))) {
      throw new HubException(
          "give a hub's URL, such as " + HubClients.DEFAULT_URL + ", and then one folder", true);
    }
    Journals journals = services.journals();
    terminal.status("Backing up to " + folders.get(0));
    try (HubClient hub = access.connect(HubAccess.url(words), services);
        Backup source = hub.backup()) {
      Backup.Result result = journals.backUp(source, Path.of(folders.get(0)));
      terminal.status("");
      terminal.println(
          "Copied %s in %s. %s has %s and %s, in %s."
              .formatted(
                  Units.bytes(result.copiedBytes()),
                  Units.count(result.copiedFiles(), "file"),
                  folders.get(0),
                  Units.count(result.recordings(), "recording"),
                  Units.count(result.tables(), "table"),
                  Units.bytes(result.totalBytes())));
    }
    return 0;
  }
}
